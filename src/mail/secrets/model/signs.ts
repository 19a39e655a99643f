/** A thing that can be noticed about a word or a value, such as "follows a colon", as the hash of its name. */
export type Sign = number

/** FNV-1a over part of a text. `seed` keeps equal letters apart where they mean different things. */
export function signOf(text: string, from = 0, to = text.length, seed = 0x811c9dc5): Sign {
  let hash = seed
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return hash | 0
}

/** The signs of names that have few spellings, each made once. */
export function signsBy<Key>(nameOf: (key: Key) => string): (key: Key) => Sign {
  const known = new Map<Key, Sign>()
  return (key) => known.get(key) ?? (known.set(key, signOf(nameOf(key))).get(key) as Sign)
}

/** Which of the steps a quantity has reached. */
export function stepOf(quantity: number, steps: number[]): number {
  let step = 0
  while (step < steps.length && !(quantity < (steps[step] as number))) step++
  return step
}

const BUCKETS = 0x10000

function bucketOf(sign: Sign): number {
  return sign >>> 16
}

/** Finds a sign's row. The signs are in rising order and evenly spread, so their first bits say where to look. */
export class SignIndex {
  private readonly firstRows = new Int32Array(BUCKETS)

  constructor(readonly signs: Int32Array) {
    for (let row = signs.length - 1; row >= 0; row--) this.firstRows[bucketOf(signs[row] as Sign)] = row + 1
  }

  /** -1 for a sign that has none. */
  rowOf(sign: Sign): number {
    const {signs} = this
    let row = (this.firstRows[bucketOf(sign)] as number) - 1
    if (row < 0) return row
    while (row < signs.length - 1 && (signs[row] as Sign) < sign) row++
    return signs[row] === sign ? row : -1
  }

  rowsOf(signs: Sign[], rows: number[] = []): number[] {
    for (const sign of signs) {
      const row = this.rowOf(sign)
      if (row >= 0) rows.push(row)
    }
    return rows
  }
}
