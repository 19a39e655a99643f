import {decodeCharset} from './charset.js'

/** RFC 2047 §2, as mailers write it: any length, with spaces and question marks inside, and the last one cut short. */
const ENCODED_WORD = /=\?([^?\s]{0,60})\?([bq])\?((?:[^?]|\?(?!=|[bq]\?))*)(?:\?=|$)/gi
const ESCAPE = 0x1b

interface Run {
  charset: string
  bytes: Buffer[]
}

/** Neighbouring words of one charset are joined before decoding, since mailers split characters between them. */
export function decodeWords(text: string): string {
  const pieces: (string | Run)[] = []
  let end = 0
  for (const {0: word, 1: label = '', 2: encoding, 3: content = '', index} of text.matchAll(ENCODED_WORD)) {
    const between = text.slice(end, index)
    if (end === 0 || between.trim()) pieces.push(between)
    const [charset = ''] = label.toLowerCase().split('*')
    const last = pieces.at(-1)
    const bytes = encoding?.toLowerCase() === 'b' ? Buffer.from(content, 'base64') : fromQ(content)
    if (typeof last === 'object' && last.charset === charset) last.bytes.push(bytes)
    else pieces.push({charset, bytes: [bytes]})
    end = index + word.length
  }
  return pieces.map((piece) => (typeof piece === 'string' ? piece : decodeRun(piece))).join('') + text.slice(end)
}

function decodeRun({charset, bytes}: Run): string {
  // An ISO-2022 word returns to ASCII at its end, and two escapes in a row are an error.
  if (charset.includes('2022') && bytes.every((word) => word.at(-3) === ESCAPE))
    return bytes.map((word) => decodeCharset(word, charset)).join('')
  return decodeCharset(Buffer.concat(bytes), charset)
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
  return text.replace(ENCODED_WORD, (word) =>
    word.endsWith('?=') ? word.replace(/[,;:"<>()@\\]/g, (special) => `=${special.charCodeAt(0).toString(16)}`) : word,
  )
}
