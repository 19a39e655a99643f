// An account's labels, and which of them block the agent.
import {SharedCalls} from '../../common/async.js'
import {Refusal} from '../../common/refusal.js'
import {isWithinLabel} from '../../mail/labels.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import type {GmailLabel} from '../gmail/client.js'
import {hasStatus} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'

export class Labels {
  private byId = new Map<string, GmailLabel>()
  private blocked = new Set<string>()
  private readonly creating = new SharedCalls<GmailLabel>()
  private triedToCreate?: string

  constructor(
    private readonly core: Core,
    private readonly account: Account,
  ) {
    this.adopt(core.store.setting<GmailLabel[]>(account.email, 'labels') ?? [])
  }

  /** The pinned label, the one with the policy's name, and those nested under either. */
  get blockedIds(): ReadonlySet<string> {
    return this.blocked
  }

  get blockedNames(): string[] {
    return [...new Set([this.wantedName, ...this.names([...this.blocked])])]
  }

  /** Whether Gmail has a blocked label at all. A read-only owner has to create it by hand. */
  get hasBlockedLabel(): boolean {
    return this.byId.has(this.pin?.id ?? '')
  }

  get blockedLabelMissing(): boolean {
    return this.pin !== undefined && !this.hasBlockedLabel
  }

  all(): GmailLabel[] {
    return [...this.byId.values()]
  }

  has(id: string): boolean {
    return this.byId.has(id)
  }

  /** System labels are named by their ids, and Gmail does not list all of them. */
  names(ids: string[]): string[] {
    return ids.flatMap((id) => this.byId.get(id)?.name ?? (/^[A-Z_]+$/.test(id) ? id : []))
  }

  named(name: string): GmailLabel | undefined {
    return this.all().find((label) => label.name.toLowerCase() === name.toLowerCase())
  }

  /** Finds a label by name or creates it. Callers decide whether it may be used. */
  async ensure(name: string, urgency: Urgency): Promise<GmailLabel> {
    return this.named(name) ?? this.creating.run(name.toLowerCase(), () => this.create(name, urgency))
  }

  /** Throws while the pinned label is gone: its mail has lost the only mark that hid it. */
  async refresh(urgency: Urgency): Promise<void> {
    this.remember(await this.account.gmail.labels(urgency))
    if (this.pin?.name !== this.wantedName && !this.blockedLabelMissing) await this.pinWantedLabel(urgency)
    this.assertBlockedLabel()
  }

  assertBlockedLabel(): void {
    if (!this.blockedLabelMissing) return
    throw new Refusal(
      'BLOCKED_LABEL_MISSING',
      `the blocked label of ${this.account.email} was deleted in Gmail, so no mail is shown`,
      'The owner runs `postmaster resume` to confirm.',
    )
  }

  /** The owner's answer to a deleted blocked label. Where it may, it gives the new label to the mail that had the old. */
  async replaceBlockedLabel(relabel: (id: string) => Promise<void>, urgency: Urgency): Promise<void> {
    this.remember(await this.account.gmail.labels(urgency))
    const isWritable = this.account.access === 'read-write'
    const label = isWritable ? await this.ensure(this.wantedName, urgency) : this.named(this.wantedName)
    if (label && isWritable) await relabel(label.id)
    this.setPin(label)
  }

  private get wantedName(): string {
    return this.core.seals.policy.scrub.blocked_label
  }

  private get pin(): {id: string; name: string} | undefined {
    return this.core.vault.contents.accounts.find(({email}) => email === this.account.email)?.blockedLabel
  }

  private async pinWantedLabel(urgency: Urgency): Promise<void> {
    const name = this.wantedName
    if (!this.named(name) && this.account.access === 'read-write' && this.triedToCreate !== name) {
      // Without the label nothing can carry it, so a refusal here leaves no mail exposed.
      await this.ensure(name, urgency).catch((error) => {
        if (!hasStatus(error, 400, 403, 404, 409)) throw error
        this.triedToCreate = name
      })
    }
    const label = this.named(name)
    if (label) this.setPin(label)
  }

  private setPin(label: GmailLabel | undefined): void {
    this.core.vault.update(({accounts}) => {
      const record = accounts.find(({email}) => email === this.account.email)
      if (record) record.blockedLabel = label && {id: label.id, name: this.wantedName}
    })
    this.adopt(this.all())
  }

  private async create(name: string, urgency: Urgency): Promise<GmailLabel> {
    try {
      const label = await this.account.gmail.createLabel(name, urgency)
      this.remember([...this.all(), label])
      return label
    } catch (error) {
      if (!hasStatus(error, 409)) throw error
      this.remember(await this.account.gmail.labels(urgency))
      return this.named(name) ?? Promise.reject(error)
    }
  }

  private remember(listed: GmailLabel[]): void {
    const labels = listed.map(({id, name, type}) => ({id, name, type}))
    if (JSON.stringify(labels) !== JSON.stringify(this.all()))
      this.core.store.setSetting(this.account.email, 'labels', labels)
    this.adopt(labels)
  }

  private adopt(labels: GmailLabel[]): void {
    this.byId = new Map(labels.map((label) => [label.id, label]))
    const pinned = this.pin ? [this.pin.id] : []
    const roots = [this.wantedName, ...this.names(pinned)]
    const isBlocked = ({name}: GmailLabel): boolean => roots.some((root) => isWithinLabel(name, root))
    this.blocked = new Set([...pinned, ...labels.filter(isBlocked).map(({id}) => id)])
  }
}
