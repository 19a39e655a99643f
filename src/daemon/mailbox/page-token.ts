// A page token names only the last mail that the agent was shown, so it says nothing of hidden mail.
import * as z from 'zod'
import {sha256} from '../../common/canonical.js'
import {Refusal} from '../../common/refusal.js'

export interface Cursor {
  date: number
  id: string
}

export interface Position {
  /** When the first page was asked for, so that `newer_than:` means the same on every page. */
  askedAt: number
  /** By account. */
  cursors: Record<string, Cursor>
}

const token = z.tuple([
  z.string(),
  z.int().min(0).max(8e15),
  z.record(z.string(), z.object({date: z.int().min(0), id: z.string()})),
])

function fingerprint(rawQuery: string): string {
  return sha256(`1 ${rawQuery}`).slice(0, 8)
}

export function writePageToken(rawQuery: string, {askedAt, cursors}: Position): string {
  return Buffer.from(JSON.stringify([fingerprint(rawQuery), askedAt, cursors])).toString('base64url')
}

export function readPageToken(rawQuery: string, text: string): Position {
  try {
    const [query, askedAt, cursors] = token.parse(JSON.parse(Buffer.from(text, 'base64url').toString()))
    if (query === fingerprint(rawQuery)) return {askedAt, cursors}
  } catch {
    // Refused below, like a token of another query.
  }
  throw new Refusal(
    'BAD_PAGE_TOKEN',
    'the page token does not belong to this query',
    'Pass `next_page_token` unchanged, with the same `q`.',
  )
}
