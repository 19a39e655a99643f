// Every setting in plain words, and which way of changing it gives the agent more.
import type {Policy} from './schema.js'

/** `gain` and `loss` are the agent's, when a number goes up or a list gets an item. */
export type Effect = 'gain' | 'loss' | 'other'

export interface ValueWording {
  /** A sentence without its full stop. */
  says: string
  /** Orders the values from the one that gives the agent least. Without it, a change is neither gain nor loss. */
  room?: number
}

export interface ListWording {
  items: string[]
  adding: Effect
  /** What the items do, and what one of them no longer does. Each is followed by the items. */
  has: string
  lost: string
}

export type Wording = ValueWording | ListWording

/** Keyed by the setting's path. Tiers and aliases, which depend on the account, are worded in explain.ts. */
export function wordSettings(policy: Policy): Record<string, Wording> {
  return {...reading(policy), ...acting(policy), ...syncing(policy), ...sorting(policy), ...workers(policy)}
}

function reading({scrub, search}: Policy): Record<string, Wording> {
  return {
    'scrub.blocked_label': {says: `Mail labelled "${scrub.blocked_label}" is withheld`},
    'scrub.blocked_senders': list(scrub.blocked_senders, 'loss', 'Mail is % withheld from'),
    'scrub.blocked_sender_patterns': list(
      scrub.blocked_sender_patterns,
      'loss',
      'Mail is % withheld from senders matching',
    ),
    'scrub.code_patterns': list(scrub.code_patterns, 'loss', 'Text is % treated as a secret where it matches'),
    'scrub.url_patterns': list(scrub.url_patterns, 'loss', 'A link is % treated as a secret where it matches'),
    'scrub.links':
      scrub.links === 'safe'
        ? {says: 'The agent sees links that cannot carry a token', room: 1}
        : {says: 'The agent sees no links', room: 0},
    'search.allowed_operators': list(search.allowed_operators, 'gain', 'A search may % use'),
    'search.time_zone': {
      says: `Days in a search are those of ${search.time_zone === 'system' ? "this computer's time zone" : search.time_zone}`,
    },
  }
}

function acting({approvals, whitelist, limits}: Policy): Record<string, Wording> {
  return {
    'approvals.expire_hours': limit(approvals.expire_hours, 'A request for approval expires after # hours'),
    'approvals.max_pending': limit(approvals.max_pending, 'Up to # requests may wait for approval'),
    'approvals.remind_hours_before': amount(
      approvals.remind_hours_before,
      'You are reminded # hours before one expires',
    ),
    'approvals.idle_lock_minutes': amount(approvals.idle_lock_minutes, 'The dashboard locks after # minutes idle'),
    'approvals.approvers.slack': list(approvals.approvers.slack, 'gain', 'Approval may % come from Slack user'),
    'approvals.approvers.telegram': list(
      approvals.approvers.telegram,
      'gain',
      'Approval may % come from Telegram user',
    ),
    'whitelist.sends_per_hour': limit(whitelist.sends_per_hour, 'Up to # sends an hour to the whitelist skip approval'),
    'whitelist.sends_per_day': limit(whitelist.sends_per_day, 'Up to # sends a day to the whitelist skip approval'),
    'limits.bulk_mails': limit(limits.bulk_mails, 'One action may cover # mails'),
    'limits.drafts_per_hour': limit(limits.drafts_per_hour, 'The agent may write # drafts an hour'),
  }
}

function syncing({gmail, hook, phone, limits}: Policy): Record<string, Wording> {
  return {
    'gmail.backfill_days': amount(gmail.backfill_days, 'Mail of the last # days is fetched in advance'),
    'gmail.units_per_minute': amount(gmail.units_per_minute, "Up to # units of Gmail's quota are used a minute"),
    'gmail.poll_seconds': amount(gmail.poll_seconds, 'Gmail is checked every # seconds'),
    'gmail.watch_labels': list(gmail.watch_labels, 'gain', 'The agent is % told of new mail in'),
    'hook.payload':
      hook.payload === 'events'
        ? {says: 'The hook gets ids and triage values, and no text that a sender wrote', room: 0}
        : {says: 'The hook gets the scrubbed text of new mail, which senders write', room: 1},
    'hook.skip_bulk': {
      says: `Bulk mail ${hook.skip_bulk ? 'does not wake' : 'wakes'} the agent`,
      room: Number(!hook.skip_bulk),
    },
    'hook.digest_after': amount(hook.digest_after, 'More than # events waiting for the hook become one digest'),
    'hook.brief_at': {
      says: `The agent is ${hook.brief_at ? `woken at ${hook.brief_at}` : 'not woken'} for a daily brief`,
    },
    'phone.daily_withheld_list': toggle(phone.daily_withheld_list, 'The daily list of withheld mail on your phone'),
    'limits.stored_mails': amount(limits.stored_mails, 'The store keeps # mails'),
    'limits.kept_events': amount(limits.kept_events, 'The store keeps # events'),
    'limits.audit_days': amount(limits.audit_days, 'The audit log keeps # days'),
  }
}

function sorting({triage}: Policy): Record<string, Wording> {
  return {
    'triage.enabled': toggle(triage.enabled, 'Triage'),
    'triage.apply_labels': toggle(triage.apply_labels, 'Labelling in Gmail by triage'),
    'triage.label_prefix': {says: `Triage's labels start with "${triage.label_prefix}"`},
    'triage.vips': list(triage.vips, 'other', 'Triage % counts as a VIP'),
    'triage.rules': list(triage.rules.map(ruleText), 'other', 'Triage % follows'),
    'triage.extra_importances': list(triage.extra_importances, 'other', 'Triage % has the extra importance'),
    'triage.extra_categories': list(triage.extra_categories, 'other', 'Triage % has the extra category'),
    'triage.min_confidence': amount(triage.min_confidence, "A model's answer counts from a confidence of #"),
    'triage.model_calls_per_day': amount(
      triage.model_calls_per_day,
      'Up to # calls a day go to a model, if one is connected',
    ),
  }
}

function workers({workers: all}: Policy): Record<string, Wording> {
  const {custom, ...builtIn} = all
  const switches = Object.entries(builtIn).map(([name, {enabled}]) => [
    `workers.${name}.enabled`,
    {...toggle(enabled, `The ${name} worker`), room: Number(enabled)},
  ])
  const labels = (['travel', 'invoices', 'unsubscribe'] as const).map((name) => [
    `workers.${name}.label`,
    {says: `The ${name} worker reads mail labelled "${all[name].label}"`},
  ])
  return {
    ...Object.fromEntries([...switches, ...labels]),
    'workers.unsubscribe.min_mails': amount(all.unsubscribe.min_mails, 'Unsubscribing is proposed after # mails'),
    'workers.unsubscribe.cards_per_day': amount(all.unsubscribe.cards_per_day, 'It is proposed up to # times a day'),
    'workers.follow-ups.wait_days': amount(all['follow-ups'].wait_days, 'A follow-up is due after # days'),
    'workers.custom': list(Object.entries(custom).map(workerText), 'gain', 'Records are % made by your worker'),
  }
}

/** A rule's number is part of it, since order decides between two that match. */
function ruleText({importance, category, ...conditions}: Policy['triage']['rules'][number], index: number): string {
  const tests = Object.entries(conditions).map(([key, values]) => `${key} ${JSON.stringify(values)}`)
  const results = [importance && `importance ${importance}`, category && `category ${category}`].filter(Boolean)
  return `rule ${index + 1} (${tests.sort().join(' and ')} gives ${results.join(' and ')})`
}

function workerText([name, {label, fields}]: [string, Policy['workers']['custom'][string]]): string {
  const described = Object.entries(fields).map(
    ([field, {description, pattern}]) => `${field}: "${description}"${pattern ? ` by /${pattern}/` : ''}`,
  )
  return `${name} (from mail labelled "${label}"; ${described.sort().join('; ')})`
}

/** `%` marks where "no longer" goes. */
export function list(items: string[], adding: Effect, sentence: string): ListWording {
  return {items, adding, has: sentence.replace(' %', ''), lost: sentence.replace('%', 'no longer')}
}

/** `#` marks where the number goes, before its plural noun. */
function amount(value: number, sentence: string): ValueWording {
  const fitted = value === 1 ? sentence.replace(/(# \w+)s\b/, '$1') : sentence
  return {says: fitted.replace('#', String(value))}
}

function limit(value: number, sentence: string): ValueWording {
  return {...amount(value, sentence), room: value}
}

function toggle(on: boolean, what: string): ValueWording {
  return {says: `${what} is ${on ? 'on' : 'off'}`}
}
