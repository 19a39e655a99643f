import type {Health} from '../../client/wire/health.js'
import {capitalised} from '../../common/sentence.js'
import type {Link} from './link.js'
import {type Line, paragraph, type Span, shortTime, span, spread, widthOf} from './text.js'
import type {View} from './view.js'

type Account = Health['accounts'][number]

const MODES: Record<Health['mode'], Span> = {
  service: span('service mode', 'good'),
  foreground: span('foreground mode', 'plain'),
  sandbox: span('sandbox', 'accent'),
}

function syncOf({in_sync, synced_at}: Account): Span {
  if (in_sync) return span('● in sync', 'good')
  return span(synced_at ? `○ synced ${shortTime(Date.parse(synced_at))}` : '○ not synced', 'warn')
}

function quotaOf({quota: {used, limit}}: Account): Span {
  if (!limit) return span('no quota limit', 'dim')
  return span(`quota ${Math.round((100 * used) / limit)}%`, used > 0.8 * limit ? 'warn' : 'dim')
}

function accountLine(name: string, sync: Account, quota: Account): Line {
  return [span(`  ${name} `), syncOf(sync), span('  '), quotaOf(quota)]
}

/** Each account if there is room, and otherwise the worst of them. */
function accountsLine(accounts: Account[], room: number): Line {
  const [first] = accounts
  if (!first) return [span('  No account yet: run `postmaster setup`', 'warn')]
  const each = accounts.flatMap((account) => accountLine(account.email, account, account))
  if (widthOf(each) < room) return each
  const busiest = accounts.reduce((a, b) => (b.quota.used > a.quota.used ? b : a))
  const name =
    accounts.length === 1 ? `${first.email.slice(0, Math.max(3, room - 30))}…` : `${accounts.length} accounts`
  return accountLine(name, accounts.find(({in_sync}) => !in_sync) ?? first, busiest)
}

export function titleLine({health, trouble}: Link, width: number): Line {
  const name = span(' Postmaster', 'key')
  if (trouble || !health) return [name, trouble ? span('  ○ disconnected', 'bad') : span('  connecting…', 'dim')]
  const right = [MODES[health.mode], span(' ')]
  return spread([name, ...accountsLine(health.accounts, width - widthOf([name, ...right]))], right, width)
}

export function tabsLine(tabs: {view: View; count: number; active: boolean}[], state: Line, width: number): Line {
  const drawn = tabs.flatMap(({view, count, active}) => {
    const name = `${view.title}${count ? ` (${count})` : ''} `
    return active
      ? [span(` ${view.key} ${name}`, 'chosen')]
      : [span(` ${view.key} `, 'dim'), span(name, count ? 'warn' : 'plain')]
  })
  return spread(drawn, state, width)
}

/** What is wrong now: the first problem in full, and how many more there are. */
export function troubleLines(link: Link, width: number): Line[] {
  const lines = (text: string): Line[] =>
    paragraph(text, width - 3, 'bad')
      .slice(0, 3)
      .map((line, at) => [span(at ? '   ' : ' ! ', 'bad'), ...line])
  if (link.keyRefused) return lines('The passphrase has changed. Press L to give the new one.')
  if (link.trouble?.code === 'NOT_RUNNING')
    return lines('Postmaster is not running. The dashboard reconnects when it is back.')
  if (link.trouble) return lines(`${capitalised(link.trouble.message)}. ${link.trouble.hint}`)
  const [first, ...others] = link.health?.problems ?? []
  const more = others.length > 0 ? ` (\`postmaster status\` lists ${others.length} more.)` : ''
  if (first) return lines(`${capitalised(first.message)}. ${first.hint}${more}`)
  return link.health?.poller.consecutive_errors ? lines('Gmail cannot be reached. Postmaster keeps trying.') : []
}
