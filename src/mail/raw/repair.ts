// Mends the lines of damaged mail, so that the splitter finds the headers and bodies that the sender meant.
import {FIELD_NAME} from './headers.js'
import {MAIL_HEADER} from './sniff.js'

const MAX_MENDED_HEADERS = 2 ** 16
const FIRST_LINE_END = /\r\r\n|\r\n|\n\r(?!\n)|\n|\r/
const UNINDENTED_FOLD = /\n(?=(?:boundary|charset|(?:file)?name)=|=\?[\w-]{1,40}\?[bq]\?)/gi
const BASE64 = /^content-transfer-encoding:\s*base64/im
const URL_START = /^\w+:\/\//

/** Mail from old Macs ends its lines in CR, and mail that was converted twice in CR CR LF. */
export function withUsualLineEnds(raw: Buffer): Buffer {
  const end = FIRST_LINE_END.exec(raw.toString('latin1', 0, 4096))?.[0] ?? '\n'
  if (end === '\n' || end === '\r\n') return raw
  return Buffer.from(raw.toString('latin1').replaceAll(end === '\r' ? /\r\n?/g : end, '\n'), 'latin1')
}

/** Mends the header blocks at these offsets, given in order. Gives `raw` itself when all are sound. */
export function withMendedHeaders(raw: Buffer, starts: number[]): Buffer {
  const pieces: Buffer[] = []
  let copied = 0
  for (const [index, start] of starts.entries()) {
    const block = headerBlock(raw.subarray(start, starts[index + 1]))
    const mended = block.length < MAX_MENDED_HEADERS ? mend(block, start > 0) : block
    if (mended === block) continue
    pieces.push(raw.subarray(copied, start), Buffer.from(mended, 'latin1'))
    copied = start + block.length
  }
  return pieces.length > 0 ? Buffer.concat([...pieces, raw.subarray(copied)]) : raw
}

function headerBlock(bytes: Buffer): string {
  return bytes.toString('latin1', 0, MAX_MENDED_HEADERS).split(/^\r?\n|(?<=\n)\r?\n/, 1)[0] ?? ''
}

/** Indents folded lines, and restores the empty line: before a boundary, or before text that no header follows. */
function mend(block: string, isPart: boolean): string {
  if (!block) return block
  // The splitter takes RFC 5322 §4.5's "From :" for an mbox line.
  const lines = block
    .replace(/^From[ \t]+:/i, 'From:')
    .replace(UNINDENTED_FOLD, '\n ')
    .split(/(?<=\n)(?![ \t])/)
  const boundary = isPart || /boundary/i.test(block) ? lines.findIndex((line) => line.startsWith('--')) : -1
  const head = boundary < 0 ? lines : lines.slice(0, boundary)
  const body = headerCount(head)
  // Two delimiters in a row have no part between them.
  if (body === lines.length || (isPart && boundary === 0)) return lines.join('')
  return lines.toSpliced(body, 0, '\r\n').join('')
}

/** After a stray line, only a familiar name shows that the headers go on: prose has colons too, and base64 none. */
function headerCount(lines: string[]): number {
  const sure = lines.some((line) => BASE64.test(line)) ? FIELD_NAME : MAIL_HEADER
  const lastSure = lines.findLastIndex((line) => FIELD_NAME.test(line) && sure.test(line))
  const stray = lines.findIndex((line, at) => at > lastSure && (!FIELD_NAME.test(line) || URL_START.test(line)))
  return stray < 0 ? lines.length : stray
}

/** Where each part starts: after a line of `--` and one of the boundaries. */
export function partStarts(raw: Buffer, boundaries: Set<string>, limit: number): number[] {
  const starts: number[] = []
  for (let at = raw.indexOf('\n--'); at >= 0 && starts.length < limit; at = raw.indexOf('\n--', at + 1)) {
    const end = raw.indexOf('\n', at + 1)
    if (end > 0 && boundaries.has(raw.toString('latin1', at + 3, end).trimEnd())) starts.push(end + 1)
  }
  return starts
}
