// Whether Latin letters could be a word of some language, or were drawn at random.

/** For each consonant, the consonants that often follow it in languages that use this alphabet. */
const FOLLOWERS =
  'bbjlrs cchklrstz ddghlrsvwz fflrst gghlmnrs hlmnrtw jnk kkhlnrstw lbcdfgklmnpstvw mbmps ncdfghjklnstvz phlprst q rbcdfghklmnprstvwz schklmnpqstwz tchlmrstwz vlnr whlnrs xcpt zclnwz'
const ODD_PAIR = new RegExp(
  `(?![aeiouy][^q]|[^q][aeiouy]|[aeiou]q|qu|${FOLLOWERS.replace(/(\w)(\w*) ?/g, '$1[$2]|').slice(0, -1)}).(?=.)`,
  'gs',
)

/** How many places in the word are hard to say. */
export function oddSpots(word: string): number {
  const letters = word.toLowerCase()
  const clusters = letters.match(/[b-df-hj-np-tv-xz]{5}|[aeiou]{4}|^[b-df-hj-np-tv-xz]{4}$/g)?.length ?? 0
  return clusters + (letters.match(ODD_PAIR)?.length ?? 0)
}

/** A compound word has an odd spot where its halves meet, and random letters have one in every three. */
export function isGibberish(word: string): boolean {
  return /^[a-z]{5,}$/i.test(word) && oddSpots(word) >= 1 + Math.floor(word.length / 8)
}
