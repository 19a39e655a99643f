// Both folds keep the text's length, so that an offset in a folded text is an offset in the real one.
const DIGIT = /\p{Nd}/u
const FOLDABLE =
  /[^\P{Nd}0-9]|[\uff01-\uff5e\u2460-\u2468\u24ea\u2010-\u2015\u2212\u2018\u2019\u3000\u055d\u1365\u1366\u17d6]/gu
const SAME_LETTER = new Map(
  Object.entries({ı: 'i', ς: 'σ', ё: 'е', ş: 'ș', ţ: 'ț', ی: 'ي', ى: 'ي', ک: 'ك', أ: 'ا', إ: 'ا'}),
)
const VARIANT_LETTER = new RegExp(`[${[...SAME_LETTER.keys()].join('')}]`, 'g')

/** Unicode keeps each script's digits in runs of ten, from zero. */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) ?? 0
  let zero = code
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--
  return (code - zero) % 10
}

function foldChar(char: string): string {
  if (DIGIT.test(char)) return String(digitValue(char)).repeat(char.length)
  // The full-width comma never groups digits, so it must not become one that does.
  if (char === '，') return '、'
  // The colons of Armenian, Ethiopic and Khmer.
  if (/[\u055d\u1365\u1366\u17d6]/.test(char)) return ':'
  if (/[\u2010-\u2015\u2212]/.test(char)) return '-'
  return /[\u2018\u2019]/.test(char) ? "'" : char.normalize('NFKC')
}

/** Digits of every script, full-width forms and dashes as ASCII. */
export function foldShapes(text: string): string {
  return text.replace(FOLDABLE, foldChar)
}

/** Lower case, with one form for letters that are spelt in two. */
export function foldCase(text: string): string {
  return text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replace(VARIANT_LETTER, (char) => SAME_LETTER.get(char) ?? char)
}
