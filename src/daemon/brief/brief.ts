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
const ITEMS_A_TURN = 4

type Head = Omit<Brief, Section | 'more'>
interface List {
  section: Section
  total: number
  /** The last is the first to go. */
  kept: Ranked<object>[]
}

export function makeBrief(daemon: Daemon, accounts: Account[], since: number): Brief {
  const parts = accounts.map((account) => {
    const inbox = readInbox(daemon, account, since)
    return {account, inbox, sections: {...inbox.sections, ...workSections(daemon, account)}}
  })
  const total = (count: keyof Brief['counts']): number => parts.reduce((sum, {inbox}) => sum + inbox.counts[count], 0)
  const merged = (section: Section): Ranked<object>[] =>
    parts.flatMap(({account, sections}) =>
      (sections[section] as Ranked<object>[]).map((ranked) =>
        accounts.length > 1 ? {...ranked, item: {account: account.email, ...ranked.item}} : ranked,
      ),
    )
  const head = {
    accounts: accounts.map(({email}) => email),
    since: new Date(since).toISOString(),
    covers_since: new Date(Math.max(...parts.map(({inbox}) => inbox.coversSince))).toISOString(),
    counts: {received: total('received'), unread: total('unread'), bulk: total('bulk')},
  }
  return fitted(
    head,
    SECTIONS.map((section) => listOf(section, merged(section))),
  )
}

function byRank(a: Ranked<object>, b: Ranked<object>): number {
  return a.rank - b.rank
}

/** Senders take turns, so that one mail full of bookings or bills cannot push out everyone else's. */
function listOf(section: Section, all: Ranked<object>[]): List {
  const counts = new Map<string | undefined, number>()
  const inTurns = all.toSorted(byRank).map((ranked) => {
    const earlier = counts.get(ranked.sender) ?? 0
    counts.set(ranked.sender, earlier + 1)
    return {ranked, turn: Math.floor(earlier / ITEMS_A_TURN)}
  })
  const kept = inTurns.sort((a, b) => a.turn - b.turn).slice(0, ROOM[section])
  return {section, total: all.length, kept: kept.map(({ranked}) => ranked)}
}

function assembled(head: Head, lists: List[]): Brief {
  const sections = lists.map(({section, kept}) => [section, kept.toSorted(byRank).map(({item}) => item)])
  const more = lists.flatMap(({section, total, kept}) => (total > kept.length ? [[section, total - kept.length]] : []))
  return {...head, ...(Object.fromEntries(sections) as BriefSections), more: Object.fromEntries(more)}
}

function fitted(head: Head, lists: List[]): Brief {
  const fullness = ({section, kept}: List): number => (kept.length - 1) / ROOM[section]
  const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value))
  for (;;) {
    const brief = assembled(head, lists)
    let excess = sizeOf(brief) - MAX_BYTES
    if (excess <= 0 || lists.every(({kept}) => kept.length <= 1)) return brief
    while (excess > 0) {
      const {kept} = lists.reduce((most, list) => (fullness(list) >= fullness(most) ? list : most))
      if (kept.length <= 1) break
      excess -= sizeOf(kept.pop()?.item)
    }
  }
}
