// Asks the model about mail that the rules could only guess at. Only visible, scrubbed mail gets here.
import {within} from '../../common/async.js'
import {isRefusal} from '../../common/refusal.js'
import {DAY_MS} from '../../common/time.js'
import {tidy} from '../../mail/extract/text.js'
import {type TriageAnswer, triageQuestion} from '../../mail/triage/question.js'
import type {Policy} from '../../policy/schema.js'
import {categoriesOf, importancesOf} from '../../policy/triage.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {AccountLoops, UNTIL_WOKEN} from '../live/loops.js'
import {toRefusal} from '../log.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {modelOf} from '../model/model.js'
import type {Labeller} from './labeller.js'
import {isByHand, type TriageRecords} from './records.js'

export const CALLS_AT_ONCE = 4

export function choicesOf(policy: Policy): {importances: string[]; categories: string[]} {
  return {importances: importancesOf(policy), categories: categoriesOf(policy)}
}

export class Consultant {
  private readonly loops: AccountLoops
  private readonly running = new Map<string, Promise<void>>()

  constructor(
    private readonly daemon: Daemon,
    private readonly records: TriageRecords,
    private readonly labeller: Labeller,
  ) {
    this.loops = new AccountLoops(daemon, 'model triage', (account) => this.catchUp(account))
  }

  /** Waits for the answer no longer than `patienceMs`. One that comes later still sorts and labels the mail. */
  async askSoon(account: Account, id: string, patienceMs: number): Promise<void> {
    this.records.addChore('ask', account.email, id, this.daemon.now())
    const deadline = performance.now() + patienceMs
    const inTime = (work: Promise<void>): Promise<void> => within(deadline - performance.now(), work, () => {})
    while (this.running.size >= CALLS_AT_ONCE && performance.now() < deadline) {
      await inTime(Promise.race(this.running.values()))
    }
    if (this.running.size < CALLS_AT_ONCE) await inTime(this.start(account, id))
    else this.loops.wake(account)
  }

  /** Throws when the model is unavailable. */
  async ask(account: Account, id: string): Promise<void> {
    const {seals, store} = this.daemon
    const model = modelOf(this.daemon)
    await account.sync.fresh()
    const visible = account.mailbox.peek(id)
    if (!visible || !model.connected || !seals.policy.triage.enabled || this.isSettled(account, id)) return
    const source = `model:${model.status?.model}`
    const question = triageQuestion(visible.mail, visible.mail.envelope.senderVerified, choicesOf(seals.policy))
    const answer = await model.ask(question)
    if (account.sync.stopped || this.isSettled(account, id)) return
    store.transaction(() => this.keep(account, visible, answer, source))
  }

  stop(): Promise<void> {
    return this.loops.stop()
  }

  private isSettled({email}: Account, id: string): boolean {
    const {verdict, inDoubt} = this.records.get(email, id)
    return Boolean(verdict ?? inDoubt)
  }

  private keep(account: Account, {id, mail}: VisibleMail, answer: TriageAnswer | undefined, source: string): void {
    // If the mail was hidden or scrubbed anew meanwhile, the answer tells of text that is gone.
    if (account.mailbox.peek(id)?.mail.body !== mail.body) return
    if (!answer || answer.confidence < this.daemon.seals.policy.triage.min_confidence) {
      this.records.change(account.email, id, {inDoubt: true})
      return
    }
    const {importance, category, action_needed, one_line_summary} = answer
    const verdict = {importance, category, action_needed, source}
    const summary = tidy(`[untrusted] ${this.daemon.accounts.scrubbing.checker.scrubText(one_line_summary)}`)
    this.records.change(account.email, id, {verdict})
    account.mailbox.setTriage(id, {...verdict, summary: summary ?? undefined})
  }

  /** Never rejects. Whatever comes of the call, the mail is labelled: by the rules' guess while the model is away. */
  private start(account: Account, id: string): Promise<void> {
    const key = `${account.email} ${id}`
    const call =
      this.running.get(key) ??
      this.attempt(account, id)
        .catch((error) => void toRefusal(error, this.daemon.log))
        .finally(() => this.running.delete(key))
    this.running.set(key, call)
    return call
  }

  private async attempt(account: Account, id: string): Promise<void> {
    const failure = await this.ask(account, id).catch((error: unknown) => error)
    if (account.sync.stopped) return
    // Today's surplus must not use up tomorrow's calls.
    if (isRefusal(failure) && !isRefusal(failure, 'BUSY', 'UNREADABLE', 'STORAGE_FAILED')) this.loops.wake(account)
    else this.records.endChore('ask', account.email, id)
    this.label(account, id)
    if (failure) throw failure
  }

  private label(account: Account, id: string): void {
    if (isByHand(this.records.get(account.email, id).verdict)) return
    this.labeller.add(account, id)
    this.labeller.wake(account)
  }

  private async catchUp(account: Account): Promise<number> {
    const chores = this.records.chores('ask', account.email, 1000)
    if (chores.length === 0 || !this.daemon.gate.isOpen) return UNTIL_WOKEN
    const isOld = ({at}: {at: number}): boolean => this.daemon.now() - at > DAY_MS
    for (const {id} of chores.filter(isOld)) this.records.endChore('ask', account.email, id)
    const {awayForMs} = modelOf(this.daemon)
    if (awayForMs > 0) {
      this.daemon.store.transaction(() => {
        for (const {id} of chores) this.label(account, id)
      })
      return Math.min(awayForMs, 60_000)
    }
    await account.sync.fresh()
    for (const chore of chores)
      if (!isOld(chore) && this.running.size < CALLS_AT_ONCE) void this.start(account, chore.id)
    if (this.running.size > 0) await Promise.race(this.running.values())
    return 20
  }
}
