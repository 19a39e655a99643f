// The network, and the way back through it from an error to the weights that caused it.
import {chanceOf, HIDDEN_SIZE, Network, OUTPUTS, WORD_SIZE} from '../src/mail/secrets/model/network.js'
import type {Reading, Span, WordSigns} from '../src/mail/secrets/model/reading.js'
import type {Sign} from '../src/mail/secrets/model/signs.js'
import {addScaled, type Parameters} from './parameters.js'
import {happens, type Random} from './templates.js'

/** The shares that are left out at random, so that nothing is leant on. A mail could be recognised by its wide spans. */
export const DROPPED = {units: 0.15, words: 0.3, pieces: 0.4, signs: 0.2, spans: 0.1, wideSpans: 0.3}
const NEGLIGIBLE = 0.002

export interface Example {
  signs: Sign[]
  /** None for a glance. */
  spans: Span[]
  /** For some outputs, the right answer and how much it matters. */
  targets: Partial<Record<(typeof OUTPUTS)[number], [answer: boolean, weight: number]>>
}

/** What of a mail's words the model may see. With `form` alone, the mail is in a language that it does not know. */
export type Sight = 'all' | 'meaning' | 'letters' | 'form'

/** Learns from one mail. */
export class Learner extends Network {
  private readonly rowsRead = new Map<Reading, number[][]>()
  private readonly wordGradients = new Map<number[], Float32Array>()

  constructor(
    private readonly parameters: Parameters,
    private readonly sight: Sight,
    private readonly random: Random,
  ) {
    super(parameters.weights)
  }

  study({signs, spans, targets}: Example): void {
    const hidden = new Float32Array(HIDDEN_SIZE)
    this.addSigns(hidden, signs)
    this.addSpans(hidden, spans, 0)
    const kept = 1 / (1 - DROPPED.units)
    for (let at = 0; at < HIDDEN_SIZE; at++) hidden[at] *= this.random.next() < DROPPED.units ? 0 : kept
    const errors = OUTPUTS.map((output) => {
      const [answer, weight] = targets[output] ?? [false, 0]
      return weight && weight * (chanceOf(this.logOdds(hidden, output)) - Number(answer))
    })
    if (errors.some((error) => Math.abs(error) > NEGLIGIBLE)) {
      const gradient = this.backFromOutputs(hidden, errors, kept)
      this.parameters.candidates.descend(this.weights.candidates.index.rowsOf(signs), gradient, this.parameters.pace)
      spans.forEach((span, slot) => void this.backToWords(gradient, span, slot))
    }
  }

  finish(): void {
    for (const [rows, gradient] of this.wordGradients)
      this.parameters.words.descend(rows, gradient, this.parameters.pace)
  }

  protected override rowsOfWord(signs: WordSigns, reading: Reading, at: number): number[] {
    const {sight, random} = this
    const isBlurred = sight === 'meaning' || sight === 'form' || happens(random, DROPPED.words)
    // An unknown word is not blank: a few of its pieces are known by chance, and mislead.
    const blur = (sign: Sign, place: number): Sign =>
      place > 0 && happens(random, 0.1) ? random.pick(this.weights.words.index.signs) : ~sign
    const letters = signs.letters.map((sign, place) =>
      isBlurred ? blur(sign, place) : happens(random, DROPPED.pieces) ? ~sign : sign,
    )
    const meaning = sight === 'letters' || sight === 'form' ? [] : signs.meaning
    const rows = super.rowsOfWord({form: signs.form, meaning, letters}, reading, at)
    if (!this.rowsRead.has(reading)) this.rowsRead.set(reading, [])
    this.rowsRead.get(reading)[at] = rows
    return rows
  }

  private backFromOutputs(hidden: Float32Array, errors: number[], kept: number): Float32Array {
    const {values, gradient: outputGradient} = this.parameters.outputs
    const gradient = new Float32Array(HIDDEN_SIZE)
    errors.forEach((error, output) => {
      for (let at = 0; at < HIDDEN_SIZE; at++) {
        if (hidden[at] <= 0) continue
        outputGradient[output * HIDDEN_SIZE + at] += error * hidden[at]
        gradient[at] += error * values[output * HIDDEN_SIZE + at] * kept
      }
    })
    return gradient
  }

  /** The word that gave a span one of its numbers, and how much that word counted. */
  private strongestIn({reading, first, count, fading}: Span, at: number): [word: number, weight: number] {
    const {all} = this.vectorsOf(reading)
    let [best, bestWeight] = [first, 1]
    for (let word = first, weight = 1; word !== first + count; word += Math.sign(count), weight *= fading) {
      if (weight * all[word * WORD_SIZE + at] <= bestWeight * all[best * WORD_SIZE + at]) continue
      best = word
      bestWeight = weight
    }
    return [best, bestWeight]
  }

  private backToWords(gradient: Float32Array, span: Span, slot: number): void {
    const {pooled} = this
    const {values, gradient: spanGradient} = this.parameters.spans
    for (let at = slot * WORD_SIZE; at < (slot + 1) * WORD_SIZE; at++) {
      if (pooled[at] <= 0) continue
      const offset = at * HIDDEN_SIZE
      addScaled(spanGradient, offset, gradient, pooled[at])
      let error = 0
      for (let unit = 0; unit < HIDDEN_SIZE; unit++) error += gradient[unit] * values[offset + unit]
      const [word, weight] = this.strongestIn(span, at % WORD_SIZE)
      const rows = this.rowsRead.get(span.reading)[word]
      if (!this.wordGradients.has(rows)) this.wordGradients.set(rows, new Float32Array(WORD_SIZE))
      this.wordGradients.get(rows)[at % WORD_SIZE] += error * weight
    }
  }
}
