// What outlives the process: changes, drafts and sent mail. Incoming mail is loaded again from its source instead.
import {existsSync, mkdirSync, readFileSync, renameSync, writeFileSync} from 'node:fs'
import {dirname} from 'node:path'
import * as z from 'zod'
import {Refusal} from '../../common/refusal.js'
import {changeTypes} from './history.js'
import {labelFields} from './labels.js'

const ids = z.array(z.string()).readonly()
const pairs = z.array(z.tuple([z.string(), z.string()]))
const messageState = z.object({threadId: z.string(), date: z.number(), labelIds: ids, historyId: z.int()})
const historyRecord = z.object({
  id: z.int(),
  at: z.number(),
  type: z.enum(changeTypes),
  message: z.object({id: z.string(), threadId: z.string(), labelIds: ids}),
  labelIds: ids.optional(),
})
const outboxState = z.object({
  drafts: pairs,
  written: pairs,
  deliveries: z.array(z.object({id: z.string(), threadId: z.string(), draftId: z.string(), at: z.number()})),
})
const label = labelFields.extend({id: z.string(), name: z.string(), type: z.enum(['system', 'user'])})
const mailboxState = z.object({
  email: z.string(),
  createdAt: z.number(),
  sourceDigest: z.string(),
  changes: z.array(z.tuple([z.string(), messageState.nullable()])),
  labels: z.object({created: z.int(), user: z.array(label)}),
  history: z.object({id: z.int(), oldest: z.int(), records: z.array(historyRecord)}),
  outbox: outboxState,
})
const snapshot = z.object({version: z.literal(1), accounts: z.array(mailboxState).min(1)})

export type MessageState = z.infer<typeof messageState>
export type OutboxState = z.infer<typeof outboxState>
export type MailboxState = z.infer<typeof mailboxState>
export type Snapshot = z.infer<typeof snapshot>

export function readState(file: string): Snapshot | undefined {
  if (!existsSync(file)) return undefined
  try {
    return snapshot.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    const cause = `the sandbox's mailbox in ${file} is unreadable, damaged or from another version`
    throw new Refusal('BAD_FILE', cause, 'start the sandbox with a new --home')
  }
}

/** Renamed into place, so that a killed process leaves the old state or the new one. */
export function writeState(file: string, state: Snapshot): void {
  mkdirSync(dirname(file), {recursive: true, mode: 0o700})
  writeFileSync(`${file}.new`, JSON.stringify(state), {mode: 0o600})
  renameSync(`${file}.new`, file)
}
