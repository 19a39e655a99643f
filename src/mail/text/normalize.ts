// ECMA-48 control sequences and strings. Their parameters are printable, so dropping ESC alone would leave litter.
const ESC = '\u001b'
const TERMINAL_ESCAPE = new RegExp(
  `(?:${ESC}\\[|\u009b)[0-?]{0,64}[ -/]{0,4}[@-~]|${ESC}[\\]PX^_]\\P{Cc}{0,2048}(?:\u0007|${ESC}\\\\)`,
  'gu',
)
const LINE_BREAK = /\r\n?|[\v\f\u0085\u2028\u2029]/g
const ODD_SPACE = /[\u00a0\u1680\u2000-\u200a\u202f\u205f\u2800]/g
const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Default_Ignorable_Code_Point}]|\u20e3/gu
const UNUSUAL = /[^\n\t -~]/
const PILED_MARKS = /(\p{M}{8})\p{M}+/gu
const STYLED_ALPHANUMERIC = /[\u{1d400}-\u{1d7ff}\u{1fbf0}-\u{1fbf9}]/gu

// Joiners spell words in Persian and the Indic scripts, and build emoji. Anywhere else they only hide things.
const JOINING_LETTER = /^(?=[\p{L}\p{M}])[\u0600-\u0dff]$/u
const EMOJI_END = /\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?$/u
const EMOJI_START = /^\p{Extended_Pictographic}/u

function spellsSomething(char: string, at: number, text: string): boolean {
  if (char !== '\u200c' && char !== '\u200d' && char !== '\ufe0f') return false
  const before = text.slice(Math.max(0, at - 4), at)
  if (char === '\ufe0f') return !before.endsWith(char) && EMOJI_END.test(before)
  if (JOINING_LETTER.test(before.slice(-1))) return JOINING_LETTER.test(text.charAt(at + 1))
  return char === '\u200d' && EMOJI_END.test(before) && EMOJI_START.test(text.slice(at + 1, at + 3))
}

/** Leaves only what a reader sees: no escapes, controls, or invisible and direction-changing characters. */
export function normalize(raw: string): string {
  const text = raw.replace(LINE_BREAK, '\n')
  if (!UNUSUAL.test(text)) return text
  return text
    .replace(TERMINAL_ESCAPE, '')
    .replace(UNSEEN, (char, at: number, whole: string) => (spellsSomething(char, at, whole) ? char : ''))
    .replace(ODD_SPACE, ' ')
    .replace(PILED_MARKS, '$1')
    .replace(STYLED_ALPHANUMERIC, (char) => char.normalize('NFKC'))
    .normalize('NFC')
}

/** Drops trailing spaces and runs of empty lines. */
export function compact(text: string): string {
  const lines = text.split('\n').map((line) => line.trimEnd())
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd()
}
