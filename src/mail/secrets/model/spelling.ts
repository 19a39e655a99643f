// Whether Latin letters could be a word of some language, or were drawn at random.

/** The 26 letters, and the edge of a word. */
export const SYMBOLS = 27
export const TRIPLES = SYMBOLS ** 3
/** The table counts bits in eighths. */
export const UNITS_PER_BIT = 8

/** The index of each run of three letters in a word, its edges included. */
export function triplesOf(word: string): number[] {
  const triples: number[] = []
  for (let at = 0, triple = 0; at <= word.length; at++) {
    triple = (triple * SYMBOLS + (at < word.length ? word.charCodeAt(at) & 31 : 0)) % TRIPLES
    triples.push(triple)
  }
  return triples
}

/** How many bits a letter of the word takes to guess. Words take about 3.5, and random letters about 7. */
export function surpriseOf(word: string, table: Uint8Array): number {
  const triples = triplesOf(word)
  return triples.reduce((sum, triple) => sum + (table[triple] ?? 0), 0) / triples.length / UNITS_PER_BIT
}
