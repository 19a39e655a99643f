// Brings the triage labels in Gmail in line with the store, off the path of the event.
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {hasStatus} from '../gmail/errors.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {AccountLoops, UNTIL_WOKEN} from '../live/loops.js'
import {labelNames, usableLabel} from './names.js'
import {signed, type TriageRecords} from './records.js'

const BATCH = 1000

/** One change of labels, and the mail that needs it. */
interface Change {
  add: string[]
  remove: string[]
  ids: string[]
}

export class Labeller {
  private readonly loops: AccountLoops
  private readonly turns = new WeakMap<Account, Promise<void>>()

  constructor(
    private readonly daemon: Daemon,
    private readonly records: TriageRecords,
  ) {
    this.loops = new AccountLoops(daemon, 'labelling', (account) => this.flush(account).then(() => UNTIL_WOKEN))
  }

  labels({access}: Account): boolean {
    return access === 'read-write' && this.daemon.seals.policy.triage.apply_labels
  }

  /** Done at the next `wake` or `flush`, so that a long run can share its calls. */
  add(account: Account, id: string): void {
    if (this.labels(account)) this.records.addChore('label', account.email, id, this.daemon.now())
  }

  wake(account: Account): void {
    this.loops.wake(account)
  }

  flush(account: Account): Promise<void> {
    const drain = async (): Promise<void> => {
      while (this.daemon.gate.isOpen && !account.sync.stopped && (await this.round(account)));
    }
    const turn = (this.turns.get(account) ?? Promise.resolve()).then(drain, drain)
    this.turns.set(account, turn)
    return turn
  }

  stop(): Promise<void> {
    return this.loops.stop()
  }

  /** False when nothing was left to do. */
  private async round(account: Account): Promise<boolean> {
    const ids = this.records.chores('label', account.email, BATCH).map(({id}) => id)
    if (ids.length === 0) return false
    await account.sync.fresh()
    const patience = urgency('urgent')
    const labelIds = new Map<string, string | undefined>()
    for (const name of new Set(ids.flatMap((id) => this.wantedNames(account, id) ?? []))) {
      labelIds.set(name, (await usableLabel(account, name, patience))?.id)
    }
    for (const change of this.plan(account, labelIds)) await this.apply(account, change, patience)
    return true
  }

  /** Undefined for mail that triage has to leave alone. */
  private wantedNames(account: Account, id: string): string[] | undefined {
    const triage = account.mailbox.headline(id)?.triage
    if (!triage || !this.labels(account)) return undefined
    return this.records.get(account.email, id).inDoubt ? [] : labelNames(this.daemon.seals.policy, triage)
  }

  /** Reads the chores afresh, since the owner may have corrected a mail while labels were being created. */
  private plan(account: Account, labelIds: Map<string, string | undefined>): Change[] {
    const changes = new Map<string, Change>()
    for (const {id} of this.records.chores('label', account.email, BATCH)) {
      const names = this.wantedNames(account, id)
      if (names?.some((name) => !labelIds.has(name))) continue
      const {applied} = this.records.get(account.email, id)
      const wanted = names?.flatMap((name) => labelIds.get(name) ?? []) ?? applied
      const isFree = (label: string): boolean => account.labels.has(label) && !account.labels.blockedIds.has(label)
      const add = wanted.filter((label) => !applied.includes(label) && isFree(label))
      const remove = applied.filter((label) => !wanted.includes(label) && isFree(label))
      const key = JSON.stringify([add, remove])
      const change = changes.get(key) ?? {add, remove, ids: []}
      if (add.length + remove.length === 0) this.records.endChore('label', account.email, id)
      else changes.set(key, change).get(key)?.ids.push(id)
    }
    return [...changes.values()]
  }

  /** The chore stays, and ends in the next round if nothing has changed by then. */
  private async apply(account: Account, {add, remove, ids}: Change, patience: Urgency): Promise<void> {
    const {records, daemon} = this
    const {email} = account
    const echoes = signed(add, remove)
    const forEach = (work: (id: string) => void): void => daemon.store.transaction(() => ids.forEach(work))
    forEach((id) => records.change(email, id, {echoes: [...new Set([...records.get(email, id).echoes, ...echoes])]}))
    try {
      await account.gmail.modify(ids, add, remove, patience)
    } catch (error) {
      if (!hasStatus(error, 400, 404) || error.code !== 'GMAIL_REFUSED') throw error
      // One mail or label is gone, which must not cost the others their labels.
      if (ids.length === 1) return forEach((id) => records.endChore('label', email, id))
      for (const id of ids) await this.apply(account, {add, remove, ids: [id]}, patience)
      return
    }
    forEach((id) => {
      const applied = new Set([...records.get(email, id).applied, ...add])
      records.change(email, id, {applied: [...applied].filter((label) => !remove.includes(label))})
    })
    account.sync.wake()
  }
}
