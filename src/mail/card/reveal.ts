const UNSEEN = /[^\P{Cc}\n\t]|[\p{Default_Ignorable_Code_Point}\p{Co}\p{Cn}\p{Cs}\p{Zl}\p{Zp}\u2800\uFFF9-\uFFFB]/gu
const JOINING_SCRIPT =
  '[\\p{sc=Arab}\\p{sc=Deva}\\p{sc=Beng}\\p{sc=Knda}\\p{sc=Mlym}\\p{sc=Sinh}\\p{sc=Taml}\\p{sc=Telu}]'

/** Single marks that shape what is seen: in an emoji, or between the letters of a joining script. */
const SHAPING = new RegExp(
  [
    '(?<=\\p{Extended_Pictographic})\\uFE0F',
    '\\uFE0F(?=\\u20E3)',
    '(?<=[\\p{Extended_Pictographic}\\p{Emoji_Modifier}]\\uFE0F?)\\u200D(?=\\p{Extended_Pictographic})',
    `(?<=${JOINING_SCRIPT})[\\u200C\\u200D]`,
  ].join('|'),
  'uy',
)

/** Writes each character that a reader would not see as its code, such as `<U+200B>`. */
export function reveal(text: string): string {
  return text.replace(UNSEEN, (character, at: number) => {
    SHAPING.lastIndex = at
    return SHAPING.test(text) ? character : codeOf(character)
  })
}

export function revealLine(text: string): string {
  return reveal(text).replace(/[\n\t]/g, codeOf)
}

function codeOf(character: string): string {
  return `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`
}
