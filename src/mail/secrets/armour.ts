import {matchRanges, type Range} from './ranges.js'

const OPENING = /-{4,5} ?BEGIN ([A-Z\d ]{3,40}?) ?-{4,5}/g
const CLOSING = /-{4,5} ?END [A-Z\d ]{3,40}-{4,5}|-{4,5} ?BEGIN /g
/** A full line of base64, with the short last line and the checksum if they follow, or a line of the armour. */
const ENCODED =
  /[A-Za-z\d+/]{32,}={0,2}(?:\n[> ]{0,24}[A-Za-z\d+/=]{1,31}(?=\n)){0,2}|-{4,5} ?(?:BEGIN|END) [A-Z\d ]{3,40}-{4,5}/g

interface Block extends Range {
  kind: string
  isClosed: boolean
}

/** PEM and PGP blocks (RFC 7468, RFC 9580). One that is cut off runs to the next, or to the end of the text. */
function armouredBlocks(text: string): Block[] {
  if (!text.includes('BEGIN ')) return []
  return Array.from(text.matchAll(OPENING), ({0: opening, 1: kind = '', index: start}) => {
    CLOSING.lastIndex = start + opening.length
    const closing = CLOSING.exec(text)
    const isClosed = closing?.[0].includes('END') ?? false
    return {start, end: closing ? closing.index + (isClosed ? closing[0].length : 0) : text.length, kind, isClosed}
  })
}

export function privateKeyBlocks(text: string): Range[] {
  return armouredBlocks(text)
    .filter(({kind}) => /PRIVATE|SECRET/.test(kind))
    .map(({start, end}) => ({start, end}))
}

/** Signatures, certificates and public keys, which look random and are no secret. Prose between the lines stays. */
export function publicBlocks(text: string): Range[] {
  return armouredBlocks(text)
    .filter(({kind, isClosed}) => isClosed && /SIGNATURE|CERTIFICATE|PUBLIC KEY|PGP MESSAGE/.test(kind))
    .flatMap(({start, end}) =>
      matchRanges(text.slice(start, end), ENCODED).map((lines) => ({
        start: start + lines.start,
        end: start + lines.end,
      })),
    )
}
