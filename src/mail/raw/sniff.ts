/** Signatures of the files that get mistaken for mail or for text. */
const SIGNATURES: [start: string, format: string][] = [
  ['%PDF-', 'a PDF'],
  ['PK\x03\x04', 'a zip archive'],
  ['\x1f\x8b', 'a gzip archive'],
  ['\xd0\xcf\x11\xe0', 'an Outlook .msg, or an old or encrypted Office file'],
  ['!BDN', 'an Outlook .pst file'],
  ['\x78\x9f\x3e\x22', 'an Outlook winmail.dat file'],
  ['\x89PNG', 'an image'],
  ['\xff\xd8\xff', 'an image'],
  ['GIF89a', 'an image'],
  ['{\\rtf', 'an RTF document'],
]
export const MAIL_HEADER =
  /^(?:from|to|b?cc|subject|date|sender|received|references|return-path|(?:delivered|reply|in-reply)-to|message-id|mime-version|(?:content|list|x)-[\w-]{1,80})[ \t]{0,20}:/im

export function formatOf(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, 16)
  return SIGNATURES.find(([start]) => head.startsWith(start))?.[1]
}

/** Whether the lines before the first empty one hold a header that mail has. */
export function startsLikeMail(bytes: Buffer): boolean {
  const [headers = ''] = bytes.toString('latin1', 0, 2 ** 16).split(/\n\r?\n/, 1)
  return MAIL_HEADER.test(headers)
}

export function isUtf16(bytes: Uint8Array): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff)
}

/** Drops a byte order mark and empty lines, which editors leave before the first header. */
export function withoutLeadingLitter(bytes: Buffer): Buffer {
  return bytes.subarray(/^(?:\xef\xbb\xbf)?\s*/.exec(bytes.toString('latin1', 0, 4096))?.[0].length)
}
