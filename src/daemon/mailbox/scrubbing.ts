import {type Checker, createChecker} from '../../mail/check.js'
import type {ScrubSettings, WithheldReason} from '../../mail/types.js'
import type {Seals} from '../seals.js'

const REMEMBERED_SENDERS = 5000

/** The checker for the policy in force, and the version that tells a stored result from a stale one. */
export class Scrubbing {
  private current?: {
    settings: ScrubSettings
    checker: Checker
    versionWithoutSenders: string
    senders: Map<string, boolean>
  }

  constructor(private readonly seals: Seals) {}

  get checker(): Checker {
    return this.load().checker
  }

  /** Remembered, since it is asked at every read of every mail. */
  blocksSender(address: string): boolean {
    const {checker, senders} = this.load()
    if (senders.size > REMEMBERED_SENDERS) senders.clear()
    if (!senders.has(address)) senders.set(address, checker.blocksSender(address))
    return senders.get(address) as boolean
  }

  /** Senders are checked at every read, so blocking one more must not cost a fetch of everything else. */
  versionFor(withheld: WithheldReason | null): string {
    const {checker, versionWithoutSenders} = this.load()
    return withheld === 'blocked sender' ? checker.version : versionWithoutSenders
  }

  private load(): NonNullable<Scrubbing['current']> {
    const settings = this.seals.policy.scrub
    if (this.current?.settings !== settings) {
      const {code_patterns, url_patterns, links} = settings
      const rest = createChecker({code_patterns, url_patterns, links, blocked_senders: [], blocked_sender_patterns: []})
      this.current = {
        settings,
        checker: createChecker(settings),
        versionWithoutSenders: rest.version.slice(0, 16),
        senders: new Map(),
      }
    }
    return this.current
  }
}
