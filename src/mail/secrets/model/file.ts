// assets/secrets.model: four counts, then the arrays that they count, little-endian. `npm run train` writes it.
import {readFileSync} from 'node:fs'
import {packagePath} from '../../../common/package.js'
import {HIDDEN_SIZE, OUTPUTS, SPANS, type Table, type Weights, WORD_SIZE} from './network.js'
import {SignIndex} from './signs.js'
import {TRIPLES} from './spelling.js'

export interface Model {
  /** They all know the same signs. */
  networks: Weights[]
  spelling: Uint8Array
}

type ArrayType<T> = new (buffer: ArrayBuffer, offset: number, length: number) => T

const FORMAT = 1
/** The tables are stored as whole multiples of this. */
const STEP = 1 / 32

let shipped: Model | undefined

export function modelPath(): string {
  return packagePath('assets', 'secrets.model')
}

function rounded({rows, scale}: Table): Int8Array {
  return Int8Array.from(rows, (weight) => Math.max(-127, Math.min(127, Math.round((weight * scale) / STEP))))
}

export function encodeModel({networks, spelling}: Model): Buffer {
  const [{words, candidates}] = networks as [Weights]
  const arrays = [
    Int32Array.of(FORMAT, networks.length, words.index.signs.length, candidates.index.signs.length),
    words.index.signs,
    candidates.index.signs,
    ...networks.flatMap((weights) => [
      weights.spans,
      weights.outputs,
      rounded(weights.words),
      rounded(weights.candidates),
    ]),
    spelling,
  ]
  return Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)))
}

export function decodeModel(bytes: Uint8Array): Model {
  let offset = bytes.byteOffset
  const take = <T extends ArrayBufferView>(type: ArrayType<T>, length: number): T => {
    const array = new type(bytes.buffer as ArrayBuffer, offset, length)
    offset += array.byteLength
    return array
  }
  const table = (index: SignIndex, size: number): Table => ({
    index,
    rows: take(Int8Array, index.signs.length * size),
    scale: STEP,
  })
  const [format, length = 0, wordCount = 0, candidateCount = 0] = take(Int32Array, 4)
  if (format !== FORMAT) throw new Error(`the model has format ${format}, and this program reads format ${FORMAT}`)
  const words = new SignIndex(take(Int32Array, wordCount))
  const candidates = new SignIndex(take(Int32Array, candidateCount))
  const networks = Array.from({length}, () => ({
    spans: take(Float32Array, SPANS * WORD_SIZE * HIDDEN_SIZE),
    outputs: take(Float32Array, OUTPUTS.length * HIDDEN_SIZE),
    words: table(words, WORD_SIZE),
    candidates: table(candidates, HIDDEN_SIZE),
  }))
  return {networks, spelling: take(Uint8Array, TRIPLES)}
}

export function shippedModel(): Model {
  shipped ??= decodeModel(readFileSync(modelPath()))
  return shipped
}
