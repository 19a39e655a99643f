import type {WorkerRecord} from '../../client/wire/records.js'
import type {Policy} from '../../policy/schema.js'
import type {Account} from '../accounts.js'
import type {Headline} from '../mailbox/mailbox.js'
import type {Facts, Found} from './facts.js'
import type {Task} from './task.js'

/** What a worker keeps of one mail. Records are put together from these when they are read. */
export interface Finding<Fact> {
  fact: Fact
  /** What it shares with other mail about the same thing, such as a booking's number. */
  keys?: string[]
  /** When it stops being of current interest, in epoch milliseconds. */
  until?: number
  /** Whether the agent gets an event for it. */
  announce?: boolean
}

export interface Worker<Fact = unknown> {
  name: string
  /** The label that it watches, which also makes it fetch a mail that is not in the store. */
  label?: string
  /** Whatever else decides its results. When this or the label changes, stored mail is worked through again. */
  version: unknown
  wants(mail: Headline, account: Account): boolean
  /** Whether to fetch a mail that has just been added, since nothing else may. */
  fetches?(added: {threadId: string; labelIds: string[]}, facts: Facts<Fact>): boolean
  run(task: Task): Promise<Finding<Fact> | undefined> | Finding<Fact> | undefined
  /** Read only as far as the page reaches. */
  records?(facts: Facts<Fact>): Iterable<WorkerRecord>
  /** For records that later mail can change: those that these findings make. */
  replay?(found: Found<Fact>[], now: number): WorkerRecord[]
}

/** The Gmail labels that a worker's label stands for: its own name, and that name under triage's prefix. */
export function labelIds(label: string, account: Account, policy: Policy): string[] {
  return [policy.triage.label_prefix + label, label].flatMap((name) => account.labels.named(name)?.id ?? [])
}

/** A read-only account has triage's labels only in the store. */
export function triagedAs(label: string, {triage}: Pick<Headline, 'triage'>, policy: Policy): boolean {
  const names = [triage?.category, triage?.importance].flatMap((name) =>
    name ? [name, policy.triage.label_prefix + name] : [],
  )
  return names.some((name) => name.toLowerCase() === label.toLowerCase())
}

export function watching(label: string, policy: Policy): Pick<Worker, 'label' | 'wants'> {
  return {
    label,
    wants: (mail, account) =>
      triagedAs(label, mail, policy) || labelIds(label, account, policy).some((id) => mail.labelIds.includes(id)),
  }
}
