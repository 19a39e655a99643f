import libmime from 'libmime'

/** The headers that decide a mail's thread. */
export interface Threading {
  messageId: string
  inReplyTo: string
  references: string[]
  subject: string
}

export type RawHeaders = (name: string) => string

/** Looks up a raw mail's headers, unfolded but not decoded, without reading its body. Repeated ones are joined. */
export function readHeaders(raw: Buffer): RawHeaders {
  const headers = libmime.decodeHeaders(raw.toString('utf8', 0, headerEnd(raw)))
  return (name) => (Object.hasOwn(headers, name) ? (headers[name] ?? []).join(', ') : '')
}

export function readThreading(header: RawHeaders): Threading {
  return {
    messageId: messageIds(header('message-id'))[0] ?? '',
    inReplyTo: messageIds(header('in-reply-to'))[0] ?? '',
    references: messageIds(header('references')),
    subject: libmime.decodeWords(header('subject')),
  }
}

/** Replaces headers, or removes those given as null, and leaves every other byte alone. */
export function withHeaders(raw: Buffer, changes: Record<string, string | null>): Buffer {
  const end = headerEnd(raw)
  const names = new Set(Object.keys(changes).map((name) => name.toLowerCase()))
  const kept = raw
    .toString('latin1', 0, end)
    .split(/(?<=\n)(?![ \t])/)
    .filter((line) => !names.has(line.slice(0, line.indexOf(':')).trim().toLowerCase()))
  const added = Object.entries(changes).map(([name, value]) => (value === null ? '' : `${name}: ${value}\r\n`))
  return Buffer.concat([Buffer.from(added.join('')), Buffer.from(kept.join(''), 'latin1'), raw.subarray(end)])
}

function headerEnd(raw: Buffer): number {
  const ends = [raw.indexOf('\n\r\n'), raw.indexOf('\n\n')].filter((at) => at >= 0)
  return Math.min(raw.length - 1, ...ends) + 1
}

function messageIds(value: string): string[] {
  return value.match(/<[^<>\s]+>/g) ?? []
}
