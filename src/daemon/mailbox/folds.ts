import {createHash} from 'node:crypto'
import {foldThread} from '../../mail/quotes.js'
import type {ScrubbedMail, ScrubbedText} from '../../mail/types.js'

const KEPT_THREADS = 32
const KEPT_CHARACTERS = 100_000

/** Remembers the latest folded threads. The key is their whole text, so an entry can never be stale. */
export class Folds {
  private readonly recent = new Map<string, ScrubbedText[]>()

  of(mails: ScrubbedMail[]): ScrubbedText[] {
    const hash = createHash('sha256')
    for (const {body, quotes} of mails) hash.update(JSON.stringify([body.length, quotes])).update(body)
    const key = hash.digest('base64')
    const folded = this.recent.get(key) ?? foldThread(mails)
    this.recent.delete(key)
    if (folded.reduce((sum, body) => sum + body.length, 0) <= KEPT_CHARACTERS) this.recent.set(key, folded)
    if (this.recent.size > KEPT_THREADS) this.recent.delete(this.recent.keys().next().value as string)
    return folded
  }
}
