// Several networks that learnt apart. Each is now and then sure of something foolish, but rarely of the same thing.
import {hasWordsForIt} from '../topic.js'
import type {Candidate} from './candidates.js'
import {describe, describeMail, describeSpelling} from './describe.js'
import {chanceOf, HIDDEN_SIZE, MAIL_SPANS, Network, type Weights} from './network.js'
import type {Reading, Span} from './reading.js'
import type {Sign} from './signs.js'

export interface Opinion {
  /** That the candidate is a secret. */
  chance: number
  /** That the mail was sent to carry it. */
  purpose: number
}

interface Question {
  reading: Reading
  signs: Sign[]
  spelling: Sign[]
}

/** Log-odds past which nothing more is asked. Most candidates end at the glance, and most others at one network. */
const PLAIN = {atGlance: -7, proseAtGlance: -3, harmless: -6, purpose: 6}

/** One network, and what it has made of each passage as a whole. */
class Member {
  private readonly network: Network
  private readonly ofSigns = new Map<Reading, Float32Array>()
  private readonly ofWords = new Map<Reading, Float32Array>()
  private readonly hidden = new Float32Array(HIDDEN_SIZE)

  constructor(weights: Weights) {
    this.network = new Network(weights)
  }

  /** The log-odds of a secret before any word is read. */
  glance({reading, signs, spelling}: Question): number {
    const {network, hidden} = this
    hidden.set(this.signsOfMail(reading))
    network.addSigns(hidden, signs)
    network.addSigns(hidden, spelling)
    return network.logOdds(hidden, 'glance')
  }

  weigh({reading, signs, spelling}: Question, spans: Span[]): [secret: number, purpose: number] {
    const {network, hidden} = this
    hidden.set(this.wholeMail(reading))
    network.addSigns(hidden, signs)
    network.addSpans(hidden, spans.slice(1), MAIL_SPANS + 1)
    // Spelling decides only whether a value goes. If it decided more, the mail's fate would tell something of the value.
    const purpose = network.logOdds(hidden, 'purpose')
    network.addSigns(hidden, spelling)
    network.addSpans(hidden, spans.slice(0, 1), MAIL_SPANS)
    return [network.logOdds(hidden, 'secret'), purpose]
  }

  private signsOfMail(reading: Reading): Float32Array {
    const hidden = this.ofSigns.get(reading) ?? new Float32Array(HIDDEN_SIZE)
    if (!this.ofSigns.has(reading)) this.network.addSigns(hidden, describeMail(reading))
    this.ofSigns.set(reading, hidden)
    return hidden
  }

  private wholeMail(reading: Reading): Float32Array {
    const hidden = this.ofWords.get(reading) ?? this.signsOfMail(reading).slice()
    if (!this.ofWords.has(reading)) this.network.addSpans(hidden, reading.wholeMail(), 0)
    this.ofWords.set(reading, hidden)
    return hidden
  }
}

/** The networks at work on one reading of a mail. */
export class Panel {
  private readonly members: Member[] = []

  constructor(private readonly networks: Weights[]) {}

  /** `isTaken` says that the candidate goes in any case, so its purpose must be weighed in full. */
  opinionOf(reading: Reading, candidate: Candidate, isTaken = false): Opinion {
    const question = {reading, signs: describe(reading, candidate), spelling: describeSpelling(reading, candidate)}
    const isProse =
      (candidate.form === 'word' || candidate.form === 'phrase') && !hasWordsForIt(reading.passage, candidate)
    if (!isTaken && this.member(0).glance(question) < (isProse ? PLAIN.proseAtGlance : PLAIN.atGlance))
      return {chance: 0, purpose: 0}
    const spans = reading.around(candidate)
    let [secret, purpose, asked] = [0, 0, 0]
    do {
      const odds = this.member(asked++).weigh(question, spans)
      secret += odds[0]
      purpose += odds[1]
    } while (
      asked < this.networks.length &&
      (isTaken || secret > PLAIN.harmless * asked) &&
      purpose < PLAIN.purpose * asked
    )
    return {chance: chanceOf(secret / asked), purpose: chanceOf(purpose / asked)}
  }

  private member(at: number): Member {
    this.members[at] ??= new Member(this.networks[at] as Weights)
    return this.members[at]
  }
}
