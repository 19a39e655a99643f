// The morning brief, from the store alone.
import type {Brief, BriefSections} from '../../client/wire/brief.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {readInbox} from './inbox.js'
import {type Ranked, type Section, workSections} from './sections.js'

const MAX_BYTES = 6000
/** How many items a section holds at most. When the brief is too long, all shrink in this proportion. */
const ROOM: Record<Section, number> = {
  urgent: 15,
  important: 10,
  needs_reply: 10,
  awaiting_reply: 6,
  trips: 8,
  bills_due: 8,
  pending_approvals: 5,
}
const SECTIONS = Object.keys(ROOM) as Section[]

export function makeBrief(daemon: Daemon, accounts: Account[], since: number): Brief {
  const parts = accounts.map((account) => {
    const inbox = readInbox(daemon, account, since)
    return {account, inbox, sections: {...inbox.sections, ...workSections(daemon, account)}}
  })
  const total = (count: keyof Brief['counts']): number => parts.reduce((sum, {inbox}) => sum + inbox.counts[count], 0)
  const merged = (section: Section): object[] =>
    parts
      .flatMap(({account, sections}) =>
        (sections[section] as Ranked<object>[]).map(({rank, item}) => ({
          rank,
          item: accounts.length > 1 ? {account: account.email, ...item} : item,
        })),
      )
      .sort((a, b) => a.rank - b.rank)
      .map(({item}) => item)
  return shorten({
    accounts: accounts.map(({email}) => email),
    since: new Date(since).toISOString(),
    covers_since: new Date(Math.max(...parts.map(({inbox}) => inbox.coversSince))).toISOString(),
    counts: {received: total('received'), unread: total('unread'), bulk: total('bulk')},
    ...(Object.fromEntries(SECTIONS.map((section) => [section, merged(section)])) as BriefSections),
    more: {},
  })
}

function shorten(brief: Brief): Brief {
  const cut = (section: Section, length: number): void => {
    const {length: removed} = brief[section].splice(length)
    if (removed > 0) brief.more[section] = (brief.more[section] ?? 0) + removed
  }
  const fullness = (section: Section): number => (brief[section].length - 1) / ROOM[section]
  for (const section of SECTIONS) cut(section, ROOM[section])
  while (Buffer.byteLength(JSON.stringify(brief)) > MAX_BYTES) {
    const fullest = SECTIONS.reduce((most, section) => (fullness(section) >= fullness(most) ? section : most))
    if (brief[fullest].length <= 1) break
    cut(fullest, brief[fullest].length - 1)
  }
  return brief
}
