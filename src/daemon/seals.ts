// The policy and whitelist in force. Nothing else decides what the agent may do.
import type {Home} from '../common/home.js'
import {Refusal} from '../common/refusal.js'
import {defaultPolicy} from '../policy/defaults.generated.js'
import {type Policy, policySchema} from '../policy/schema.js'
import {emptyWhitelist, type Whitelist, whitelistSchema} from '../policy/whitelist.js'
import type {Vault} from '../vault/vault.js'
import type {Alerts} from './alerts.js'
import type {Bus} from './bus.js'
import {SealedFile, type Signed} from './sealed-file.js'

const brokenPolicy = {
  message: 'the compiled policy is missing or is not the one that the owner signed, so the agent has no access',
  hint: 'The owner runs `postmaster codegen` to sign the policy again.',
}

const brokenWhitelist = {
  message: 'the whitelist is missing or is not the one that the owner signed, so every send needs approval',
  hint: 'The owner runs `postmaster whitelist sign` to review and sign it again.',
}

export class Seals {
  private readonly files: {policy: SealedFile<Policy>; whitelist: SealedFile<Whitelist>}
  private lastPolicy = defaultPolicy

  /** `trialPolicy` is the sandbox's `--policy`. It stands in for the sealed one until the owner signs another. */
  constructor(
    private readonly parts: {home: Home; vault: Vault; bus: Bus; alerts: Alerts},
    private trialPolicy?: Policy,
  ) {
    const {home, vault} = parts
    this.files = {
      policy: new SealedFile('policy', home.compiledPolicy, vault, (found) => policySchema.safeParse(found).data),
      whitelist: new SealedFile('whitelist', home.whitelist, vault, (found) => whitelistSchema.safeParse(found).data),
    }
    this.adopt()
  }

  /** While the seal is broken this is the last good policy, and the gate lets nothing through on it. */
  get policy(): Policy {
    return this.lastPolicy
  }

  get policyIntact(): boolean {
    return this.files.policy.document !== undefined
  }

  /** Empty when its seal is broken. */
  get whitelist(): Whitelist {
    return this.files.whitelist.document ?? emptyWhitelist
  }

  get whitelistIntact(): boolean {
    return this.files.whitelist.document !== undefined || this.parts.vault.contents.digests.whitelist === undefined
  }

  assertIntact(): void {
    this.recheck()
    if (!this.policyIntact) throw new Refusal('SEAL_BROKEN', brokenPolicy.message, brokenPolicy.hint)
  }

  install(kind: 'policy' | 'whitelist', signed: Signed): void {
    this.files[kind].install(signed)
    if (kind === 'policy') this.trialPolicy = undefined
    this.recheck()
  }

  recheck(): void {
    const changed = Object.values(this.files).filter((file) => file.reload())
    if (changed.length === 0) return
    this.adopt()
    this.parts.bus.emit('seals', undefined)
  }

  private adopt(): void {
    const {alerts} = this.parts
    this.lastPolicy = this.trialPolicy ?? this.files.policy.document ?? this.lastPolicy
    if (this.policyIntact) alerts.clear('policy')
    else alerts.raise('policy', brokenPolicy)
    if (this.whitelistIntact) alerts.clear('whitelist')
    else alerts.raise('whitelist', brokenWhitelist)
  }
}
