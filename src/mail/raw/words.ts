import {decodeCharset, labelOf} from './charset.js'

/** RFC 2047 §2, as mailers write it: any length, with spaces and question marks inside, and the last one cut short. */
const ENCODED_WORD = /=\?([^?\s]{0,60})\?([bq])\?((?:[^?]|\?(?!=|[bq]\?))*)(?:\?=|$)/gi

interface Word {
  isBase64: boolean
  content: string
}

interface Run {
  charset: string
  words: Word[]
}

/** Neighbouring words of one charset are joined before decoding, since mailers split characters between them. */
export function decodeWords(text: string): string {
  const pieces: (string | Run)[] = []
  let end = 0
  for (const {0: word, 1: label = '', 2: encoding, 3: content = '', index} of text.matchAll(ENCODED_WORD)) {
    const between = text.slice(end, index)
    if (end === 0 || /[^ \t]/.test(between)) pieces.push(between)
    const charset = labelOf(label.split('*')[0] ?? '')
    const last = pieces.at(-1)
    const next = {isBase64: encoding?.toLowerCase() === 'b', content}
    if (typeof last === 'object' && last.charset === charset) addWord(last.words, next)
    else pieces.push({charset, words: [next]})
    end = index + word.length
  }
  return pieces.map((piece) => (typeof piece === 'string' ? piece : decodeRun(piece))).join('') + text.slice(end)
}

/** Some mailers cut the encoded text itself, in an escape or after a lone base64 character. */
function addWord(words: Word[], next: Word): void {
  const last = words.at(-1)
  const continues = last?.isBase64 === next.isBase64 && (!last.isBase64 || last.content.length % 4 === 1)
  if (last && continues) last.content += next.content
  else words.push(next)
}

function decodeRun({charset, words}: Run): string {
  const bytes = words.flatMap(({isBase64, content}) => (isBase64 ? fromBase64(content) : fromQ(content)))
  return decodeCharset(Buffer.concat(bytes), charset)
}

/** Padding in the middle ends one piece, and not the word. */
function fromBase64(content: string): Buffer[] {
  return content.split(/=+/).map((piece) => Buffer.from(piece, 'base64'))
}

/** Escapes the 8-bit bytes that were left bare in a word, so that they are read in the word's charset. */
export function escapeRawBytes(latin1: string): string {
  return latin1.replace(ENCODED_WORD, (word) => (word.endsWith('?=') ? word.replace(/[\x80-\xff]/g, qEscape) : word))
}

function qEscape(byte: string): string {
  return `=${byte.charCodeAt(0).toString(16)}`
}

function fromQ(content: string): Buffer {
  const bytes = Buffer.from(content.replaceAll('_', ' ')).toString('latin1')
  return Buffer.from(
    bytes.replace(/=([\da-f]{2})/gi, (_escape, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))),
    'latin1',
  )
}

/** Escapes what careless mailers leave bare in an encoded name, where it would split the address. */
export function escapeSpecials(text: string): string {
  return text.replace(ENCODED_WORD, (word) => (word.endsWith('?=') ? word.replace(/[,;:"<>()@\\]/g, qEscape) : word))
}
