// The dashboard's state and its keys. It is a client of the admin socket, and holds the owner key but no credential.
import type {AdminClient} from '../../client/admin.js'
import type {Topic} from '../../client/wire/areas/dashboard.js'
import {isRefusal} from '../../common/refusal.js'
import {capitalised} from '../../common/sentence.js'
import {confirmation, type Dialog, question} from './dialog.js'
import {Help} from './help.js'
import {asOneLine, type Binding, isPaste} from './keys.js'
import {Link} from './link.js'
import {IdleLock} from './lock.js'
import {type Span, span} from './text.js'
import type {Host, View} from './view.js'
import {ActivityView} from './views/activity.js'
import {ApprovalsView} from './views/approvals.js'
import {MailView} from './views/mail.js'
import {RecordsView} from './views/records.js'
import {type SandboxGuide, StartView} from './views/start.js'

export interface DashboardOptions {
  /** Quitting stops the daemon. */
  serving?: boolean
  guide?: SandboxGuide
  /** Shown until the first key. */
  warning?: string
}

export class Dashboard implements Host {
  readonly link: Link
  readonly lock = new IdleLock(() => this.onLock())
  readonly approvals = new ApprovalsView(this)
  readonly views: View[]
  view: View
  dialog?: Dialog
  help?: Help
  /** The answer to the last key. */
  notice?: Span
  revision = 0
  private isBusy = false
  private readonly listeners = new Set<() => void>()
  private failure?: {error: unknown}

  constructor(
    admin: AdminClient,
    private readonly options: DashboardOptions = {},
  ) {
    this.link = new Link(admin)
    const guide = options.guide ? [new StartView(options.guide)] : []
    this.views = [...guide, new MailView(this), this.approvals, new ActivityView(this), new RecordsView(this)]
    this.view = this.views[0] as View
    if (options.warning) this.notice = span(options.warning, 'warn')
  }

  /** Follows the daemon until the owner quits. */
  async run(): Promise<void> {
    try {
      await this.link.follow(
        (changed) => this.load(changed),
        () => this.draw(),
      )
    } finally {
      this.lock.stop()
    }
    if (this.failure) throw this.failure.error
  }

  quit(): void {
    this.link.stop()
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  draw(): void {
    this.revision++
    for (const listener of this.listeners) listener()
  }

  /** One piece of input. A confirmation takes a key only alone, so it is never answered before it was drawn. */
  press(keys: string[]): void {
    this.lock.touch()
    if (!this.isBusy) this.notice = undefined
    if (keys.includes('ctrl-c')) this.quit()
    else if (this.dialog?.type) for (const key of asOneLine(keys)) this.pressOne(key)
    else if (isPaste(keys)) this.notice = span('Pasted text is ignored here.', 'warn')
    else for (const key of keys) if (keys.length === 1 || key !== 'y' || this.dialog?.type) this.pressOne(key)
    this.draw()
  }

  /** The keys that work now. */
  bindings(): Binding[] {
    const close = (): void => {
      this.dialog = undefined
      this.help = undefined
    }
    if (this.dialog) return this.dialog.bindings(close)
    if (this.help)
      return [...this.help.bindings(), {keys: ['esc', '?', 'q'], label: 'close', help: 'Close', run: close}]
    const own = this.view.bindings()
    return [
      ...own,
      ...this.globalBindings().filter(({keys}) => !own.some((taken) => taken.keys.includes(keys[0] ?? ''))),
    ]
  }

  globalBindings(): Binding[] {
    const keys = this.views.map(({key}) => key)
    const isPaused = this.link.health?.status === 'paused'
    const mustUnlock = this.lock.isLocked || this.link.keyRefused
    const {serving} = this.options
    return [
      {
        keys: [...keys, 'tab', 'shift-tab'],
        shown: `${keys[0]}-${keys.at(-1)}`,
        label: 'views',
        help: 'Go to a view (also Tab)',
        run: (key) => this.goTo(key),
      },
      isPaused
        ? {
            keys: ['p'],
            label: 'resume',
            help: 'Give the agent its access back',
            essential: true,
            run: () => this.askToResume(),
          }
        : {keys: ['p'], label: 'pause', help: "Stop all of the agent's access at once", run: () => this.pause()},
      mustUnlock
        ? {keys: ['L'], label: 'unlock', help: 'Give the passphrase', run: () => this.askPassphrase(() => {})}
        : {keys: ['L'], help: 'Lock now; it also locks when you are idle', run: () => this.lock.close()},
      {keys: ['?'], label: 'help', help: 'Show these keys', essential: true, run: () => this.showHelp()},
      {
        keys: ['q'],
        label: serving ? 'stop' : 'quit',
        help: serving ? 'Quit, and stop Postmaster (also Ctrl-C)' : 'Quit; Postmaster keeps running (also Ctrl-C)',
        essential: true,
        run: () => this.quit(),
      },
    ]
  }

  ask(dialog: Dialog): void {
    this.dialog = dialog
  }

  unlocked(next: () => void): void {
    if (this.lock.isLocked || this.link.keyRefused) this.askPassphrase(next)
    else next()
  }

  perform(doing: string, work: (admin: AdminClient) => Promise<Span | undefined>): void {
    this.unlocked(() =>
      this.busyWith(doing, async () => {
        const outcome = await work(this.link.admin)
        // The lock may have closed while the daemon was answering.
        if (this.lock.isLocked) this.onLock()
        // A list that fails to load must not hide the outcome; the link reports that itself.
        await this.view.load().catch(() => {})
        return outcome
      }),
    )
  }

  after(work: Promise<unknown>): void {
    work.catch((error) => this.report(error)).finally(() => this.draw())
  }

  private pressOne(key: string): void {
    const binding = this.bindings().find(({keys}) => keys.includes(key))
    if (!binding) this.dialog?.type?.(key)
    else if (binding.disabled) this.notice = span(binding.disabled, 'warn')
    else binding.run(key)
  }

  private async load(changed: Topic[]): Promise<void> {
    if (changed.includes('policy') && this.link.settings) this.lock.setMinutes(this.link.settings.idleLockMinutes)
    // Some changes have no topic, such as a withheld mail found by backfill, so a quiet wait reloads too.
    const isDue = (view: View): boolean =>
      changed.length === 0 ? view !== this.approvals : view.topics.some((topic) => changed.includes(topic))
    await Promise.all([...new Set([this.view, this.approvals])].filter(isDue).map((view) => view.load()))
  }

  private goTo(key: string): void {
    const {views} = this
    const neighbour = views[(views.indexOf(this.view) + (key === 'tab' ? 1 : views.length - 1)) % views.length]
    const view = views.find((other) => other.key === key) ?? (neighbour as View)
    if (view !== this.view) view.enter?.()
    this.view = view
    if (!this.link.trouble) this.after(this.view.load())
  }

  private showHelp(): void {
    this.help = new Help()
  }

  /** Needs no passphrase, like `postmaster pause`. */
  private pause(): void {
    this.after(this.link.admin.call('pause', {}))
  }

  private askToResume(): void {
    const resume = (): void =>
      this.perform('Resuming…', (admin) => admin.call('resume', {}).then(() => span('Resumed.', 'good')))
    this.unlocked(() => this.ask(confirmation('Resume?', 'The agent gets its access back.', 'resume', resume)))
  }

  private askPassphrase(next: () => void, text: string = 'Changing anything needs the owner passphrase again.'): void {
    const hint = this.link.admin.mode === 'sandbox' ? ' Here it is "sandbox".' : ''
    const check = async (passphrase: string): Promise<void> => {
      this.notice = span('Checking…', 'dim')
      try {
        await this.link.signIn(passphrase)
      } catch (error) {
        if (!isRefusal(error, 'WRONG_PASSPHRASE')) throw error
        return this.askPassphrase(next, 'That is not the passphrase. Try again.')
      } finally {
        this.notice = undefined
      }
      this.lock.open()
      next()
    }
    const asked = {title: 'Locked', text: text + hint, verb: 'unlock', secret: true, maxLength: 1024}
    this.ask(question(asked, (passphrase) => this.after(check(passphrase))))
  }

  private busyWith(doing: string, work: () => Promise<Span | undefined>): void {
    if (this.isBusy) {
      this.notice = span('Still waiting for the last action, so this one was not started.', 'warn')
      return
    }
    this.isBusy = true
    this.notice = span(doing, 'dim')
    const finished = work().then((outcome) => Object.assign(this, {notice: outcome}))
    this.after(finished.finally(() => Object.assign(this, {isBusy: false})))
  }

  private report(error: unknown): void {
    if (isRefusal(error)) {
      this.notice = span(`${capitalised(error.message)}. ${error.hint}`, 'bad')
      return
    }
    this.failure = {error}
    this.quit()
  }

  /** A half-written note stays, since sending it asks for the passphrase anyway. */
  private onLock(): void {
    if (!this.dialog?.type) this.dialog = undefined
    this.approvals.endReview()
    this.draw()
  }
}
