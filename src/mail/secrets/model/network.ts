// A small neural network. Each word becomes a vector, each span of words the greatest of its vectors, and one hidden
// layer weighs the spans together with the candidate's own signs.
import type {Reading, Span, WordSigns} from './reading.js'
import {type Sign, type SignIndex, signOf} from './signs.js'

export const WORD_SIZE = 24
export const HIDDEN_SIZE = 64
/** Those of `Reading.wholeMail`, then those of `Reading.around`. */
export const MAIL_SPANS = 2
export const SPANS = MAIL_SPANS + 8
/**
 * - `secret`: the candidate is one.
 * - `purpose`: its mail was sent to carry it.
 * - `mail`: its mail was sent to carry any. This only aids learning.
 * - `glance`: `secret`, judged with no span.
 */
export const OUTPUTS = ['secret', 'purpose', 'mail', 'glance'] as const
export const UNKNOWN_WORD = signOf('unknown word')

/** A row of weights for each sign that training met often enough. */
export interface Table {
  index: SignIndex
  rows: Int8Array | Float32Array
  scale: number
}

export interface Weights {
  words: Table
  candidates: Table
  spans: Float32Array
  outputs: Float32Array
}

interface Vectors {
  all: Float32Array
  isRead: Uint8Array
}

export function chanceOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds))
}

/** Sums four columns at a time, which stay in registers. */
function addRows(target: Float32Array, to: number, {rows, scale}: Table, chosen: number[], size: number): void {
  for (let column = 0, at = to; column < size; column += 4, at += 4) {
    let a = 0
    let b = 0
    let c = 0
    let d = 0
    for (let next = 0; next < chosen.length; next++) {
      const from = (chosen[next] as number) * size + column
      a += rows[from] as number
      b += rows[from + 1] as number
      c += rows[from + 2] as number
      d += rows[from + 3] as number
    }
    target[at] = (target[at] as number) + scale * a
    target[at + 1] = (target[at + 1] as number) + scale * b
    target[at + 2] = (target[at + 2] as number) + scale * c
    target[at + 3] = (target[at + 3] as number) + scale * d
  }
}

/** Takes four inputs at a time, so that each sum is stored a quarter as often. */
function addProducts(hidden: Float32Array, matrix: Float32Array, inputs: Float32Array, from: number, to: number): void {
  const size = hidden.length
  for (let input = from; input < to; input += 4) {
    const a = inputs[input] as number
    const b = inputs[input + 1] as number
    const c = inputs[input + 2] as number
    const d = inputs[input + 3] as number
    if (a + b + c + d === 0) continue
    for (let unit = 0, at = input * size; unit < size; unit++, at++)
      hidden[unit] =
        (hidden[unit] as number) +
        (a * (matrix[at] as number) + b * (matrix[at + size] as number)) +
        (c * (matrix[at + 2 * size] as number) + d * (matrix[at + 3 * size] as number))
  }
}

/** One network at work on one mail. It remembers the vectors of the words that it has read. */
export class Network {
  /** The vectors of the spans that were last added. */
  protected readonly pooled = new Float32Array(SPANS * WORD_SIZE)
  private readonly vectors = new Map<Reading, Vectors>()

  constructor(protected readonly weights: Weights) {}

  addSigns(hidden: Float32Array, signs: Sign[]): void {
    const {candidates} = this.weights
    addRows(hidden, 0, candidates, candidates.index.rowsOf(signs), HIDDEN_SIZE)
  }

  /** Each kind of span has a slot of its own weights. */
  addSpans(hidden: Float32Array, spans: Span[], firstSlot: number): void {
    const [from, to] = [firstSlot * WORD_SIZE, (firstSlot + spans.length) * WORD_SIZE]
    this.pooled.fill(0, from, to)
    for (let at = 0; at < spans.length; at++) this.pool(spans[at] as Span, from + at * WORD_SIZE)
    addProducts(hidden, this.weights.spans, this.pooled, from, to)
  }

  logOdds(hidden: Float32Array, output: (typeof OUTPUTS)[number]): number {
    const {outputs} = this.weights
    let sum = 0
    for (let unit = 0, at = OUTPUTS.indexOf(output) * hidden.length; unit < hidden.length; unit++, at++)
      sum += Math.max(0, hidden[unit] as number) * (outputs[at] as number)
    return sum
  }

  protected rowsOfWord({form, meaning, letters}: WordSigns, _reading: Reading, _at: number): number[] {
    const {index} = this.weights.words
    const rows = index.rowsOf(letters, index.rowsOf(meaning, index.rowsOf(form)))
    return letters[0] === undefined || index.rowOf(letters[0]) >= 0 ? rows : index.rowsOf([UNKNOWN_WORD], rows)
  }

  protected vectorsOf(reading: Reading): Vectors {
    const {length} = reading.words
    let vectors = this.vectors.get(reading)
    if (!vectors) {
      vectors = {all: new Float32Array(length * WORD_SIZE), isRead: new Uint8Array(length)}
      this.vectors.set(reading, vectors)
    }
    return vectors
  }

  private pool({reading, first, count, fading}: Span, offset: number): void {
    if (count === 0) return
    const {pooled} = this
    const {all, isRead} = this.vectorsOf(reading)
    const size = WORD_SIZE
    for (
      let word = first, step = Math.sign(count), weight = 1;
      word !== first + count;
      word += step, weight *= fading
    ) {
      if (!isRead[word])
        addRows(all, word * size, this.weights.words, this.rowsOfWord(reading.signsAt(word), reading, word), size)
      isRead[word] = 1
      for (let at = offset, from = word * size; at < offset + size; at++, from++) {
        // The greater of the two, without a branch that the processor would keep guessing wrong.
        const gain = weight * (all[from] as number) - (pooled[at] as number)
        pooled[at] = (pooled[at] as number) + (gain + Math.abs(gain)) * 0.5
      }
    }
  }
}
