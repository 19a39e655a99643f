import {isAscii, isUtf8} from 'node:buffer'
import iconv from 'iconv-lite'
import {normalizeCharset} from 'libmime/lib/charset'
import {isUtf16} from './sniff.js'

/** What mailers write when they do not know, and two iconv codecs that are no charsets. */
const UNRELIABLE_LABEL = /^(?:utf-8|(?:us-)?ascii|windows-1252|iso-8859-1|base64|hex)$/i
const COMMON_LABEL = /utf-?8|iso-?8859-\d\d?|windows-\d{3,4}|koi8-[ru]|gb2312|gbk|big5|shift.?jis|euc-(?:jp|kr)/i
const META_CHARSET = /<meta\s[^<>]{0,200}charset=["']?([\w-]+)/i
const DECODED_NON_ASCII = /[\u0080-\uFFFC]/

/** Mail bytes as text. A missing, unknown or default label means UTF-8 where the bytes are that, else Windows-1252. */
export function decodeCharset(bytes: Uint8Array, charset = ''): string {
  const label = isUtf16(bytes) ? 'utf-16' : labelOf(charset)
  if (iconv.encodingExists(label) && !UNRELIABLE_LABEL.test(label)) return iconv.decode(bytes, label)
  const text = iconv.decode(bytes, 'utf-8')
  // Seven-bit Japanese is valid UTF-8 too, and known by its escape sequence.
  if (isAscii(bytes) && text.includes('\u001B$B')) return iconv.decode(bytes, 'iso-2022-jp')
  const damagedUtf8 = label === 'UTF-8' && DECODED_NON_ASCII.test(text)
  return isUtf8(bytes) || damagedUtf8 ? text : iconv.decode(bytes, 'windows-1252')
}

/** A garbled label, such as `3D"koi8-r"` or Python's `eucgb2312_cn`, often holds a good one. */
function labelOf(charset: string): string {
  const label = normalizeCharset(charset)
  return iconv.encodingExists(label) ? label : normalizeCharset(COMMON_LABEL.exec(charset)?.[0] ?? charset)
}

/** The charset that a page names for itself. Mailers convert pages to UTF-8 and leave the name, so UTF-8 bytes win. */
export function htmlCharset(bytes: Buffer): string {
  const named = META_CHARSET.exec(bytes.toString('latin1', 0, 2048))?.[1] ?? ''
  return isUtf8(bytes) ? '' : named
}
