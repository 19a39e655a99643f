import {tierFor} from './decide.js'
import type {Policy} from './schema.js'
import {operations, type Tier, tierOrder} from './tiers.js'
import {type Effect, type ListWording, list, type ValueWording, type Wording, wordSettings} from './wording.js'

/** Gains and losses are the agent's. The lines hold text from the policy, so print them through `printable`. */
export interface PolicyChange {
  gains: string[]
  losses: string[]
  other: string[]
}

export type Reader = 'owner' | 'agent'

type Change = [effect: Effect, line: string]

/** The other lists say whom the owner deals with and what they hide, so the agent is told only their length. */
const openLists = [
  'search.allowed_operators',
  'gmail.watch_labels',
  'triage.extra_importances',
  'triage.extra_categories',
]
/** Stands for an account that the policy does not name. */
const anyAccount = ''
const opposite: Record<Effect, Effect> = {gain: 'loss', loss: 'gain', other: 'other'}
const tierHeadings: Record<Tier, string> = {
  permitted: 'Without asking, the agent may',
  proof: 'With your approval each time, the agent may',
  denied: 'The agent may not',
}

export function explainPolicy(policy: Policy, reader: Reader = 'owner'): string[] {
  return [
    ...tierOrder.flatMap((tier) => tierLines(policy, tier)),
    ...Object.keys(policy.accounts).flatMap((email) => accountLines(policy, email)),
    ...Object.entries(wordSettings(policy)).flatMap(([key, wording]) =>
      settingLines(wording, reader === 'owner' || openLists.includes(key)),
    ),
  ]
}

export function explainChange(before: Policy, after: Policy): PolicyChange {
  const general = tierChanges(before, after, anyAccount)
  const emails = [...new Set([...Object.keys(before.accounts), ...Object.keys(after.accounts)])]
  const [was, is] = [wordSettings(before), wordSettings(after)]
  const changes = [
    ...general,
    ...emails.flatMap((email) => accountChanges(before, after, email)),
    ...Object.entries(is).flatMap(([key, wording]) => settingChanges(key, was[key] ?? wording, wording)),
  ]
  const linesOf = (wanted: Effect): string[] => changes.filter(([effect]) => effect === wanted).map(([, line]) => line)
  return {gains: linesOf('gain'), losses: linesOf('loss'), other: linesOf('other')}
}

export function isUnchanged({gains, losses, other}: PolicyChange): boolean {
  return gains.length + losses.length + other.length === 0
}

function tierLines(policy: Policy, tier: Tier): string[] {
  const rows = Object.entries(operations).filter(([name]) => tierFor(policy, anyAccount, name) === tier)
  return rows.length === 0 ? [] : [`${tierHeadings[tier]}: ${rows.map(([, row]) => row.describes).join('; ')}.`]
}

function accountLines(policy: Policy, email: string): string[] {
  const {send_as: aliases, watch_labels: labels} = policy.accounts[email] ?? {}
  const tiers = Object.entries(operations)
    .filter(([name]) => tierFor(policy, email, name) !== tierFor(policy, anyAccount, name))
    .map(([name, row]) => `${tierSentence(tierFor(policy, email, name), row.describes)}.`)
  const watched = labels ? [`The agent is told of new mail in: ${labels.join(', ') || 'no label'}.`] : []
  return [...tiers, `${aliasSentence(aliases)}.`, ...watched].map((line) => `${email}: ${line}`)
}

function settingLines(wording: Wording, showItems: boolean): string[] {
  if ('says' in wording) return [`${wording.says}.`]
  const {items, has} = wording
  if (items.length === 0) return []
  return [
    `${has}: ${showItems ? items.join(', ') : `${items.length} listed, which \`policy review\` shows the owner`}.`,
  ]
}

function accountChanges(before: Policy, after: Policy, email: string): Change[] {
  const [was, is] = [before.accounts[email], after.accounts[email]]
  const watched = (policy: Policy): ListWording =>
    list(
      policy.accounts[email]?.watch_labels ?? policy.gmail.watch_labels,
      'gain',
      'The agent is % told of new mail in',
    )
  const changes = [
    ...tierChanges(before, after, email),
    ...aliasChanges(was?.send_as, is?.send_as),
    ...(was?.watch_labels || is?.watch_labels ? listChanges(watched(before), watched(after)) : []),
  ]
  return changes.map(([effect, line]) => [effect, `${email}: ${line}`])
}

/** An account is mentioned only where it differs from the rest, before or after. */
function tierChanges(before: Policy, after: Policy, email: string): Change[] {
  return Object.entries(operations).flatMap(([name, {describes}]): Change[] => {
    const [was, is] = [tierFor(before, email, name), tierFor(after, email, name)]
    const likeTheRest = was === tierFor(before, anyAccount, name) && is === tierFor(after, anyAccount, name)
    if (was === is || (email !== anyAccount && likeTheRest)) return []
    const effect = tierOrder.indexOf(is) < tierOrder.indexOf(was) ? 'gain' : 'loss'
    return [[effect, `${tierSentence(is, describes)} (was "${was}").`]]
  })
}

function tierSentence(tier: Tier, describes: string): string {
  if (tier === 'denied') return `The agent may not ${describes}`
  return `The agent may ${describes} ${tier === 'proof' ? 'with your approval' : 'without asking'}`
}

function aliasChanges(was: string[] | undefined, is: string[] | undefined): Change[] {
  const sentence = 'The agent may % write from'
  if (was && is) return listChanges(list(was, 'gain', sentence), list(is, 'gain', sentence))
  return was === is ? [] : [[is ? 'loss' : 'gain', `${aliasSentence(is)}.`]]
}

function aliasSentence(aliases: string[] | undefined): string {
  if (!aliases) return 'The agent may write from every verified alias'
  return `The agent may write from ${aliases.length === 0 ? 'no alias' : `these aliases only: ${aliases.join(', ')}`}`
}

function settingChanges(key: string, was: Wording, is: Wording): Change[] {
  if ('items' in was && 'items' in is) return listChanges(was, is)
  if (!('says' in was && 'says' in is) || was.says === is.says) return []
  if (key !== 'scrub.blocked_label') return [[valueEffect(was, is), `${is.says}. Before: ${was.says}.`]]
  return [
    ['gain', `${was.says} no longer.`],
    ['loss', `${is.says}.`],
  ]
}

function valueEffect(was: ValueWording, is: ValueWording): Effect {
  if (was.room === undefined || is.room === undefined) return 'other'
  return is.room > was.room ? 'gain' : 'loss'
}

function listChanges(was: ListWording, is: ListWording): Change[] {
  const [had, has] = [new Set(was.items), new Set(is.items)]
  return [
    ...[...has].filter((item) => !had.has(item)).map((item): Change => [is.adding, `${is.has}: ${item}.`]),
    ...[...had].filter((item) => !has.has(item)).map((item): Change => [opposite[is.adding], `${is.lost}: ${item}.`]),
  ]
}
