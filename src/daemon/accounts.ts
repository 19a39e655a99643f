import {Refusal} from '../common/refusal.js'
import type {Access, AccountRecord} from '../vault/contents.js'
import type {Core} from './context.js'
import {GmailClient} from './gmail/client.js'
import {Attachments} from './mailbox/attachments.js'
import {FaultyMail} from './mailbox/faulty.js'
import {Labels} from './mailbox/labels.js'
import {Mailbox} from './mailbox/mailbox.js'
import {MailRows, migrateMailbox} from './mailbox/rows.js'
import {Scrubbing} from './mailbox/scrubbing.js'
import {Sync} from './mailbox/sync.js'

/** One Gmail account and everything that works on it. */
export class Account {
  readonly email: string
  readonly access: Access
  readonly scopes: string[]
  readonly gmail: GmailClient
  readonly rows: MailRows
  readonly labels: Labels
  readonly mailbox: Mailbox
  readonly faulty: FaultyMail
  readonly attachments: Attachments
  readonly sync: Sync

  constructor(
    private readonly core: Core,
    record: AccountRecord,
    scrubbing: Scrubbing,
    unitsPerMinute: () => number,
  ) {
    this.email = record.email
    this.access = record.access
    this.scopes = record.scopes
    this.gmail = new GmailClient(record, core.vault.contents.googleUrl, unitsPerMinute)
    this.rows = new MailRows(core.store, record.email)
    this.labels = new Labels(core, this)
    this.mailbox = new Mailbox(core, this, scrubbing)
    this.faulty = new FaultyMail(core, this)
    this.attachments = new Attachments(core, this, scrubbing)
    this.sync = new Sync(core, this)
  }

  /** The names of the labels in which new mail makes an event. */
  get watchLabels(): string[] {
    const {policy} = this.core.seals
    return policy.accounts[this.email]?.watch_labels ?? policy.gmail.watch_labels
  }
}

export class Accounts {
  readonly scrubbing: Scrubbing
  private readonly opened = new Map<string, Account>()

  constructor(
    private readonly core: Core,
    private readonly unitsPerMinute: () => number,
  ) {
    migrateMailbox(core.store)
    this.scrubbing = new Scrubbing(core.seals)
    for (const record of core.vault.contents.accounts) this.open(record)
    core.bus.on('seals', () => {
      for (const account of this.all()) account.sync.policyChanged()
    })
  }

  /** In the order in which they were added. */
  all(): Account[] {
    return this.core.vault.contents.accounts.flatMap(({email}) => this.opened.get(email) ?? [])
  }

  find(email: string): Account | undefined {
    return this.opened.get(email.toLowerCase())
  }

  /** The named account, or the first. */
  get(email?: string): Account {
    const account = email ? this.find(email) : this.all()[0]
    if (account) return account
    const known = this.all().map((other) => other.email)
    if (known.length === 0)
      throw new Refusal('NOT_SET_UP', 'no account is connected', 'The owner runs `postmaster setup`.')
    throw new Refusal('UNKNOWN_ACCOUNT', 'there is no such account', `Name one of: ${known.join(', ')}.`)
  }

  /** Adds an account, or gives one a new sign-in while keeping its data. */
  async save(record: Omit<AccountRecord, 'blockedLabel'>): Promise<Account> {
    this.core.vault.update(({accounts}) => {
      const known = accounts.find(({email}) => email === record.email)
      if (known) Object.assign(known, record)
      else accounts.push(record)
    })
    await this.close(record.email)
    const account = this.open(record)
    this.core.bus.emit('account-opened', account)
    account.sync.start()
    return account
  }

  /** Forgets an account's sign-in and erases its rows in every table. */
  async remove(email: string): Promise<void> {
    await this.close(email)
    this.core.store.eraseAccount(email)
    this.core.vault.update((contents) => {
      contents.accounts = contents.accounts.filter((record) => record.email !== email)
    })
  }

  start(): void {
    for (const account of this.all()) {
      this.core.bus.emit('account-opened', account)
      account.sync.start()
    }
  }

  /** Does not wait for Google. A failure is left to the first sync, which asks again and reports it. */
  async askForTokens(): Promise<void> {
    await import('./gmail/library.js')
    for (const {gmail} of this.all()) gmail.tokens.get().catch(() => {})
  }

  async stop(): Promise<void> {
    await Promise.all(this.all().map(({sync}) => sync.stop()))
  }

  private open(record: AccountRecord): Account {
    const account = new Account(this.core, record, this.scrubbing, this.unitsPerMinute)
    this.opened.set(record.email, account)
    return account
  }

  private async close(email: string): Promise<void> {
    const account = this.opened.get(email)
    if (!account) return
    this.opened.delete(email)
    this.core.bus.emit('account-closed', account)
    await account.sync.stop()
    for (const {key} of this.core.alerts.list()) if (key.endsWith(` ${email}`)) this.core.alerts.clear(key)
  }
}
