import type {FastifyReply} from 'fastify'
import type {AuditEntry} from '../../client/wire/audit.js'
import type {RouteSpec} from '../../client/wire/spec.js'
import {Refusal} from '../../common/refusal.js'
import {decide} from '../../policy/decide.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {signalFor} from '../http.js'

/** One request of the agent, as a handler sees it. */
export class ApiRequest {
  readonly details: Partial<AuditEntry> = {}
  accountName?: string
  private madeSignal?: AbortSignal

  constructor(
    private readonly daemon: Daemon,
    private readonly spec: RouteSpec,
    private readonly reply: FastifyReply,
    private readonly stopping: AbortSignal,
  ) {}

  /** The account that the request names, or the first. The route's operation is not denied for it. */
  get account(): Account {
    if (this.accountName === 'all') {
      throw new Refusal(
        'BAD_REQUEST',
        'this route works on one account',
        "Pass the `account` that came with the message's id.",
      )
    }
    return this.admit(this.daemon.accounts.get(this.accountName))
  }

  /** For `account=all`, every account for which the route's operation is not denied. */
  get accounts(): Account[] {
    const {operation, allAccounts} = this.spec
    if (this.accountName !== 'all' || !allAccounts) return [this.account]
    const isAllowed = (account: Account): boolean =>
      !operation || decide(this.daemon.seals.policy, account, operation).tier !== 'denied'
    const allowed = this.daemon.accounts.all().filter(isAllowed)
    this.details.account = 'all'
    return allowed.length > 0 ? allowed : [this.admit(this.daemon.accounts.get())]
  }

  /** Aborted when the agent hangs up or the daemon stops. */
  get signal(): AbortSignal {
    this.madeSignal ??= signalFor(this.reply, this.stopping)
    return this.madeSignal
  }

  /** Adds details to the request's audit record. */
  note(details: Partial<AuditEntry>): void {
    Object.assign(this.details, details)
  }

  status(code: number): void {
    this.reply.code(code)
  }

  private admit(account: Account): Account {
    this.details.account = account.email
    if (this.spec.operation) this.daemon.gate.tierOf(account, this.spec.operation)
    return account
  }
}
