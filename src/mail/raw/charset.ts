import {isAscii, isUtf8} from 'node:buffer'
import iconv from 'iconv-lite'
import {normalizeCharset} from 'libmime/lib/charset'
import {typeParameter} from '../text/parts.js'
import type {MailPart} from '../types.js'
import {isUtf16} from './sniff.js'

/** What mailers write when they do not know, and iconv codecs that are no charsets. */
const UNRELIABLE_LABEL = /^(?:utf-8|(?:us-)?ascii|windows-1252|iso-8859-1|base64|hex|binary|x-user-defined)$/i
const COMMON_LABEL = /utf-?8|iso-?8859-\d\d?|windows-\d{3,4}|koi8-[ru]|gb2312|gbk|big5|shift.?jis|euc-(?:jp|kr)/i
/** Names that the libraries do not know, or take for another charset. */
const ALIASES: [written: RegExp, label: string][] = [
  [/^(?:iso-)?latin-?([2-9]|10)$/, 'latin$1'],
  [/^(?:ansi-?)?(125\d)$/, 'windows-$1'],
  [/^8859[-_](\d+)$/, 'iso-8859-$1'],
  [/^.*utf-?7$/, 'utf-7'],
  [/^(?:uhc|5601)$/, 'cp949'],
  [/^(?:cp51932|euc-?j(?:p|is).+)$/, 'euc-jp'],
  [/^(?:cp943c?|x-mac-japanese)$/, 'shift_jis'],
  [/^x-mac-centraleurroman$/, 'maccenteuro'],
  [/^x-mac-(greek|turkish|croatian|thai)$/, 'mac$1'],
  [/^(?:cs)?iso-?2022-?kr$/, 'iso-2022-kr'],
  [/^hz(?:-gb-?2312)?$/, 'hz'],
]
const META_CHARSET = /<(?:meta\s[^<>]{0,200}charset|\?xml\s[^<>]{0,40}encoding)=["']?(?!utf-16|unicode)([\w-]+)/i
const [ESCAPE, SHIFT_OUT, SHIFT_IN] = ['\u001B', '\u000E', '\u000F']
const KOREAN_RUN = new RegExp(`${ESCAPE}\\$\\)C|${SHIFT_OUT}([ -~]*)${SHIFT_IN}?`, 'g')
const HZ_RUN = /~\{((?:[!-}][!-~])*)(?:~\})?|~\r?\n|~~/g
const IDLE_ESCAPE = new RegExp(`${ESCAPE}[$(][@BIJ](?=${ESCAPE})`, 'g')
const DECODED_NON_ASCII = /[\u0080-\uFFFC]/

/** Mail bytes as text. A missing, unknown or default label means UTF-8 where the bytes are that, else Windows-1252. */
export function decodeCharset(bytes: Uint8Array, charset = ''): string {
  const label = isUtf16(bytes) ? 'utf-16' : labelOf(charset)
  if (label === 'iso-2022-kr') return decodeShifted(bytes, KOREAN_RUN, 'euc-kr')
  if (label === 'hz') return decodeShifted(bytes, HZ_RUN, 'gbk')
  if (label === 'ISO-2022-JP') return decodeJapanese(bytes)
  if (iconv.encodingExists(label) && !UNRELIABLE_LABEL.test(label)) return iconv.decode(bytes, label)
  const text = iconv.decode(bytes, 'utf-8')
  // Seven-bit Japanese is valid UTF-8 too, and known by its escape sequence.
  if (isAscii(bytes) && text.includes('\u001B$B')) return decodeJapanese(bytes)
  const damagedUtf8 = label === 'UTF-8' && (DECODED_NON_ASCII.test(text) || endsMidCharacter(bytes))
  return isUtf8(bytes) || damagedUtf8 ? text : iconv.decode(bytes, 'windows-1252')
}

/** Gives a body part that Gmail left behind its text, as Gmail gives that of any other: in UTF-8. */
export function fillBody(part: MailPart, bytes: Uint8Array): void {
  const text = decodeCharset(bytes, typeParameter(part, 'charset'))
  part.body = {...part.body, data: Buffer.from(text).toString('base64url')}
}

/** Programs shorten a subject by bytes. */
function endsMidCharacter(bytes: Uint8Array): boolean {
  return /[\xe0-\xf4][\x80-\xbf]{1,2}$/.test(String.fromCharCode(...bytes.subarray(-3)))
}

/** ISO-2022-KR (RFC 1557) and HZ (RFC 1843), which no library here reads, are EUC with the high bits left off. */
function decodeShifted(bytes: Uint8Array, run: RegExp, euc: string): string {
  const withHighBits = (pairs: string): string =>
    pairs.replace(/[!-~]/g, (low) => String.fromCharCode(low.charCodeAt(0) | 0x80))
  const shifted = iconv
    .decode(bytes, 'latin1')
    .replace(run, (match, pairs = '') => (match === '~~' ? '~' : withHighBits(pairs)))
  return iconv.decode(Buffer.from(shifted, 'latin1'), euc)
}

/** Joined encoded words and pasted text have two escapes in a row, which the decoder takes for an error. */
function decodeJapanese(bytes: Uint8Array): string {
  return iconv.decode(Buffer.from(iconv.decode(bytes, 'latin1').replace(IDLE_ESCAPE, ''), 'latin1'), 'iso-2022-jp')
}

/** A garbled label, such as `3D"koi8-r"` or Python's `eucgb2312_cn`, often holds a good one. */
export function labelOf(charset: string): string {
  const name = charset.trim().toLowerCase()
  const alias = ALIASES.find(([written]) => written.test(name))
  if (alias) return name.replace(...alias)
  const label = normalizeCharset(charset)
  return iconv.encodingExists(label) ? label : normalizeCharset(COMMON_LABEL.exec(charset)?.[0] ?? charset)
}

/** The charset that a page names for itself. Mailers convert pages to UTF-8 and leave the name, so UTF-8 bytes win. */
export function htmlCharset(bytes: Buffer): string {
  const named = META_CHARSET.exec(bytes.toString('latin1', 0, 2048))?.[1] ?? ''
  return isUtf8(bytes) ? '' : named
}
