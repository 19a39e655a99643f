// Gmail can fail on one mail for good. A search then goes on without it, or no page could ever get past it.
import {SharedCalls} from '../../common/async.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import {isServerFault} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'
import type {Lookup} from './mailbox.js'

const ASK_AGAIN_MS = 60_000
const MAX_REMEMBERED = 1000
/** Enough rows to hold a visible one. */
const NEWEST_STORED = 50

/** Like withheld mail, with no sign to the agent: that Gmail listed it tells what its raw text holds. */
const LEFT_OUT: Lookup = {hidden: 'could not be checked'}

export class FaultyMail {
  /** Mail whose last load failed, and until when it is left out. */
  private readonly failed = new Map<string, number>()
  private readonly probes = new SharedCalls<unknown>()

  constructor(
    private readonly core: Core,
    private readonly account: Account,
  ) {}

  /** `Mailbox.load` for a search that has `listed` some ids. The first failure is thrown, since most faults pass. */
  async load(id: string, urgency: Urgency, listed: string[]): Promise<Lookup> {
    const {mailbox} = this.account
    const leftOutUntil = this.failed.get(id)
    if (leftOutUntil !== undefined && !mailbox.isStored(id))
      return this.core.now() < leftOutUntil ? LEFT_OUT : this.retry(id, urgency, listed)
    this.failed.delete(id)
    return mailbox.load(id, urgency).catch((error) => {
      if (isServerFault(error)) this.remember(id, 0)
      throw error
    })
  }

  /** The fault is the mail's own if Gmail hands over another between two failures. In an outage nothing is left out. */
  private async retry(id: string, urgency: Urgency, listed: string[]): Promise<Lookup> {
    const loadOnce = (): Promise<Lookup> => this.account.mailbox.load(id, {...urgency, once: true})
    try {
      return await loadOnce()
    } catch (error) {
      if (!isServerFault(error) || !(await this.handsOverOthers(urgency, listed))) throw error
    }
    return loadOnce().catch((error) => {
      if (!isServerFault(error)) throw error
      this.remember(id, this.core.now() + ASK_AGAIN_MS)
      this.core.log('warn', 'Gmail fails on a mail, so searches leave it out', {account: this.account.email, id})
      return LEFT_OUT
    })
  }

  private async handsOverOthers(urgency: Urgency, listed: string[]): Promise<boolean> {
    const {mailbox, gmail} = this.account
    const other = mailbox.headlines(1, NEWEST_STORED)[0]?.id ?? listed.find((id) => !this.failed.has(id))
    if (!other) return false
    return this.probes
      .run(other, () => gmail.message(other, 'full', {...urgency, once: true}))
      .then(Boolean, () => false)
  }

  private remember(id: string, leftOutUntil: number): void {
    if (this.failed.size >= MAX_REMEMBERED) this.failed.clear()
    this.failed.set(id, leftOutUntil)
  }
}
