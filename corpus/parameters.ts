// A network's weights while it learns, and how far each moves for a given error.
import {HIDDEN_SIZE, OUTPUTS, SPANS, type Table, type Weights, WORD_SIZE} from '../src/mail/secrets/model/network.js'
import {SignIndex} from '../src/mail/secrets/model/signs.js'
import type {Survey} from './survey.js'
import type {Random} from './templates.js'

const ROW_RATE = 0.25
const DENSE_RATE = 0.002
const DECAY = 0.1

function noise(size: number, spread: number, random: Random): Float32Array {
  return Float32Array.from({length: size}, () => (2 * random.next() - 1) * spread)
}

export function addScaled(target: Float32Array, to: number, source: Float32Array, factor: number): void {
  for (let at = 0; at < source.length; at++) target[to + at] += factor * source[at]
}

/** Adagrad, with one step size for each row, so that a rare sign learns in a few steps. */
class Rows {
  readonly table: Table & {rows: Float32Array}
  private readonly squares: Float32Array

  constructor(
    signs: Int32Array,
    private readonly size: number,
    random: Random,
  ) {
    this.table = {index: new SignIndex(signs), rows: noise(signs.length * size, 0.02, random), scale: 1}
    this.squares = new Float32Array(signs.length).fill(0.01)
  }

  descend(rows: number[], gradient: Float32Array, pace: number): void {
    let square = 0
    for (let at = 0; at < this.size; at++) square += gradient[at] ** 2 / this.size
    for (const row of rows) {
      this.squares[row] += square
      addScaled(this.table.rows, row * this.size, gradient, (-ROW_RATE * pace) / Math.sqrt(this.squares[row]))
    }
  }
}

/** AdamW. */
class Matrix {
  readonly gradient: Float32Array
  private readonly mean: Float32Array
  private readonly square: Float32Array
  private steps = 0

  constructor(readonly values: Float32Array) {
    ;[this.gradient, this.mean, this.square] = [0, 1, 2].map(() => new Float32Array(values.length))
  }

  descend(rate: number): void {
    const {values, gradient, mean, square} = this
    const warmth = Math.sqrt(1 - 0.999 ** ++this.steps)
    for (let at = 0; at < values.length; at++) {
      mean[at] += 0.1 * (gradient[at] - mean[at])
      square[at] += 0.001 * (gradient[at] ** 2 - square[at])
      values[at] -= rate * ((warmth * mean[at]) / (Math.sqrt(square[at]) + 1e-6) + DECAY * values[at])
    }
    gradient.fill(0)
  }
}

export class Parameters {
  readonly words: Rows
  readonly candidates: Rows
  readonly spans: Matrix
  readonly outputs: Matrix
  /** Falls from 1 to 0 over training. */
  pace = 1

  constructor({wordSigns, candidateSigns}: Survey, random: Random) {
    this.words = new Rows(wordSigns, WORD_SIZE, random)
    this.candidates = new Rows(candidateSigns, HIDDEN_SIZE, random)
    this.spans = new Matrix(noise(SPANS * WORD_SIZE * HIDDEN_SIZE, 0.12, random))
    this.outputs = new Matrix(noise(OUTPUTS.length * HIDDEN_SIZE, 0.2, random))
  }

  get weights(): Weights {
    return {
      words: this.words.table,
      candidates: this.candidates.table,
      spans: this.spans.values,
      outputs: this.outputs.values,
    }
  }

  descend(): void {
    for (const matrix of [this.spans, this.outputs]) matrix.descend(DENSE_RATE * this.pace)
  }
}
