// Values with spaces in them.
const GAP = '(?: {1,3}| ?[|·•] ?| - )'
const LINES = String.raw`(?:[> ]*\n){1,2}[> ]*`
const ENDS = String.raw`(?![A-Za-z\d]|[.,:/]\d)`

const STARTS = String.raw`(?<![A-Za-z\d]|\d[.,:/-])`

/** Groups of different families may overlap, as in "2027 ABCD EFGH". */
export const GROUPS = [
  [
    // One character to a cell or a line.
    String.raw`[A-Za-z\d](?:(?:[ |·•-]{1,8}|${LINES})[A-Za-z\d]${ENDS}){3,15}`,
    String.raw`\d{1,5}(?:${GAP}\d{2,5}${ENDS}){1,11}`,
    String.raw`\d(?<=(?:^|\n)[> ]{0,9}\d)\d{1,2}(?:${LINES}\d{2,3}(?=\n|$)){1,3}`,
    // Wrapped at its space.
    ...[3, 4].map((size) => String.raw`\d{${size}}\n[> ]*\d{${size}}${ENDS}`),
  ],
  // Groups with letters are all of one length.
  [
    ...[2, 3, 4, 5, 6].map((size) => String.raw`[A-Z\d]{${size}}(?:${GAP}[A-Z\d]{${size}}${ENDS}){1,11}`),
    String.raw`[A-Za-z\d]{4}(?: [A-Za-z\d]{4}${ENDS}){3,11}`,
    ...[3, 4, 5].map(
      (size) =>
        String.raw`(?=\w{${size}} )(?=[A-Za-z]*(?: [A-Za-z]{0,4})?\d)[A-Za-z\d]{${size}}(?: [A-Za-z\d]{${size}}${ENDS}){1,5}`,
    ),
  ],
].map((family) => new RegExp(`(?=[A-Za-z\\d])${STARTS}(?:${family.join('|')})`, 'g'))

const PASSPHRASE =
  /(?<=[:"'“«] ?|^[> ]{0,9}|\b(?:is|ist|est|es) )(?:[a-z]{2,14}(?: [a-z\d]{2,14}){1,7}|[A-Z][a-z]{2,13}(?: [A-Z\d][a-z\d]{1,13}){1,7})(?=[."'”»]{0,2}$|["'”»]|[.,] )/gm
const SEED_WORD = String.raw`[a-z\u00df-\u017f]{3,9}(?![\w\u00c0-\u017f])`
const NEXT_SEED_WORD = String.raw`(?:[\s,>|]{1,8}(?:\d{1,2}[.)] ?)?${SEED_WORD})`
/** A wallet's phrase has 12, 18 or 24 words. */
const SEED = new RegExp(
  String.raw`(?<![\w\u00c0-\u017f])${SEED_WORD}${NEXT_SEED_WORD}{11}(?:${NEXT_SEED_WORD}{6}){0,2}(?! [a-z])`,
  'g',
)

export const PHRASES = [PASSPHRASE, SEED]
