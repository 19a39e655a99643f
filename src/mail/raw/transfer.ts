import {buffer} from 'node:stream/consumers'
import type {RawPart} from './split.js'

const PROSE = /^--|[a-z][,.:]? [a-z]{1,15}[ ,.:]|[a-z]: |<[a-z/!]|[\x80-\xff]{3}/im
const SPACED_BASE64 = /^(?:(?:[a-z\d+/=]{4}){1,20}\s{1,4}){4}/i
const UUENCODED = /^begin [0-7]{3,4} [^\n]{0,1000}\n/m

/** The part's bytes with the transfer encoding removed, however its name is quoted or spelt. */
export async function contentOf({node, chunks}: RawPart): Promise<Buffer> {
  const bytes = Buffer.concat(chunks)
  const declared = node.encoding || ''
  if (/base.?64|^b64$/.test(declared)) node.encoding = 'base64'
  else if (/quoted.?print|^qp$/.test(declared)) node.encoding = 'quoted-printable'
  else return /\buue/.test(declared) ? uudecode(bytes) : bytes
  const mayHoldProse = node.encoding === 'base64' && /^text\//.test(node.contentType || '')
  const end = mayHoldProse ? endOfBase64(bytes) : bytes.length
  return Buffer.concat([await buffer(node.getDecoder().end(bytes.subarray(0, end))), bytes.subarray(end)])
}

/** Mailing lists append plain footers to base64, and some mailers declare it without using it. */
function endOfBase64(bytes: Buffer): number {
  const text = bytes.toString('latin1')
  const prose = PROSE.exec(text)
  if (!prose) return bytes.length
  const lineBreak = text.lastIndexOf('\n', prose.index)
  const line = text.slice(lineBreak + 1, lineBreak + 80)
  if (SPACED_BASE64.test(line) && /[a-z][A-Z]/.test(line)) return bytes.length
  return Math.max(0, text[lineBreak - 1] === '\r' ? lineBreak - 1 : lineBreak)
}

/**
 * POSIX uuencode: a line's first character counts its bytes, and each of the others holds six bits.
 * What has no `begin` line, or would grow to over twice its size, stays as it is.
 */
function uudecode(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1')
  const begin = UUENCODED.exec(text)
  if (!begin) return bytes
  const decoded = Buffer.alloc(2 * bytes.length)
  let size = 0
  for (const [line] of text.slice(begin.index + begin[0].length).matchAll(/[^\r\n]+/g)) {
    if (line.trimEnd() === 'end') break
    // Relays strip trailing spaces, which stand for zeros.
    const sixBits = (at: number): number => ((line.charCodeAt(at) || 32) - 32) & 63
    if (size + sixBits(0) > decoded.length) return bytes
    for (let byte = 0; byte < sixBits(0); byte++) {
      const at = 1 + Math.floor((byte * 4) / 3)
      decoded[size++] = ((sixBits(at) << 6) | sixBits(at + 1)) >> (4 - 2 * (byte % 3))
    }
  }
  return decoded.subarray(0, size)
}
