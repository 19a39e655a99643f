import type {SimpleMail} from '../google/source.js'

export const ALIAS = 'alex@studio.example'

export interface Sample extends Omit<SimpleMail, 'date' | 'inReplyTo'> {
  /** Fixes the mail's id. */
  key: string
  hoursAgo?: number
  /** INBOX and UNREAD by default. */
  labels?: string[]
  /** The key of the sample that this one answers. */
  answers?: string
}

/** The date, as YYYY-MM-DD, a number of days after the mailbox was made. */
export type Calendar = (days: number) => string

export function spelledOut(date: string): string {
  const [, day, month, year] = new Date(date).toUTCString().split(' ')
  return `${Number(day)} ${month} ${year}`
}

export function page(body: string, head = ''): string {
  return `<!doctype html>\n<html><head>${head}</head><body>\n${body}\n</body></html>\n`
}
