import {createHash} from 'node:crypto'
import {sha256} from '../../common/canonical.js'
import {Refusal} from '../../common/refusal.js'
import {type MailFile, readMailFiles, type Skipped} from '../../mail/raw/files.js'
import {type RawHeaders, readHeaders} from './headers.js'
import type {Mailbox} from './mailbox.js'
import {RawSource} from './source.js'
import {gmailLabels} from './takeout.js'

/** Loaded mail stays in memory, since it is never written to disk. */
const MAX_LOADED_BYTES = 4 * 2 ** 30

export interface LoadReport {
  /** Copies of one mail count once. */
  loaded: number
  /** Files that gave no mail, each with its cause. */
  skipped: Skipped[]
}

/** Fills a mailbox from .eml files, mbox files and folders. It refuses only if no path gives any mail. */
export async function loadMail(mailbox: Mailbox, paths: string[]): Promise<LoadReport> {
  const skipped: Skipped[] = []
  const ids = new Set<string>()
  const digest = createHash('sha256')
  let bytes = 0
  for await (const mail of readEach(paths, skipped)) {
    bytes += mail.raw.length
    if (bytes > MAX_LOADED_BYTES) throw tooMuchMail()
    const id = place(mailbox, mail)
    ids.add(id)
    digest.update(id)
  }
  if (ids.size === 0 && skipped[0]) throw skipped[0].refusal
  mailbox.noteSource(digest.digest('hex'))
  return {loaded: ids.size, skipped}
}

async function* readEach(paths: string[], skipped: Skipped[]): AsyncGenerator<MailFile> {
  for (const file of paths) {
    try {
      yield* readMailFiles([file], (entry) => void skipped.push(entry))
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal
      skipped.push({file, refusal, namedAsMail: true})
    }
  }
}

function place(mailbox: Mailbox, {raw, labels, threadId, date}: MailFile): string {
  const header = readHeaders(raw)
  return mailbox.load(new RawSource(raw, header), {
    key: sha256(raw),
    labels: labels ? gmailLabels(labels) : ['INBOX'],
    threadId: threadId?.padStart(16, '0'),
    // Only Takeout's separator line is sure to hold the arrival; other programs write the time of the export.
    date: (threadId ? date : undefined) ?? headerDate(header) ?? date ?? mailbox.createdAt,
  }).id
}

function headerDate(header: RawHeaders): number | undefined {
  const received = header('received')
    .split(';')[1]
    ?.match(/^.{0,40}\d:\d\d(?::\d\d)? (?:[+-]\d{4}|[A-Z]{3})/)?.[0]
  return [header('date'), received ?? ''].map(Date.parse).find((time) => time > 0)
}

function tooMuchMail(): Refusal {
  const cause = `the mail to load is over ${MAX_LOADED_BYTES / 2 ** 30} GB, and the sandbox keeps it in memory`
  return new Refusal('TOO_LARGE', cause, 'export a few labels from Google Takeout instead of all mail')
}
