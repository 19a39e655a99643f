import chalk from 'chalk'
import type {AgentHealth} from '../client/wire/health.js'
import {printableLine} from '../common/printable.js'
import {localTime, table} from './table.js'

const headlines: Record<AgentHealth['status'], string> = {
  ok: chalk.green('Mail is flowing.'),
  starting: chalk.yellow('Catching up with Gmail.'),
  degraded: chalk.red('Something needs attention.'),
  paused: chalk.yellow('Paused: the agent has no access until the owner runs `postmaster resume`.'),
}

function when(time: string | null): string {
  return time ? localTime(time) : 'never'
}

function accountRow({email, access, token, in_sync, synced_at, quota}: AgentHealth['accounts'][number]): string[] {
  const sync = in_sync ? 'current' : `behind (${when(synced_at)})`
  return [email, access, token.valid ? 'valid' : 'no token', sync, String(quota.limit ?? 'no limit')]
}

function problemLines({problems, poller, accounts}: AgentHealth): string[] {
  if (accounts.length === 0) return ['No account is connected. Run `postmaster setup`.']
  if (problems.length === 0 && poller.consecutive_errors > 0)
    return [`Gmail could not be reached (${poller.consecutive_errors} tries in a row).`]
  return problems.map(({message, hint}) => `${chalk.red('!')} ${printableLine(message)}\n  ${printableLine(hint)}`)
}

export function formatStatus(health: AgentHealth, homeDir: string): string {
  const {watch, poller} = health
  const source = watch.active ? `Pub/Sub, watched until ${when(watch.expiration)}` : 'polling'
  return [
    `${headlines[health.status]} ${chalk.dim(`Postmaster ${health.version}, ${health.mode} mode, ${homeDir}`)}`,
    table(['Account', 'Access', 'Sign-in', 'Sync', 'Quota a minute'], health.accounts.map(accountRow)),
    `New mail: by ${source}; last received ${when(poller.last_message_received)}.`,
    ...problemLines(health),
  ].join('\n\n')
}
