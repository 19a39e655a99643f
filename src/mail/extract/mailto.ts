import {validAddress} from '../address.js'

const MAX_URI = 2000
const MAX_WORDS = 6

/** A list takes a command or a token. Anything longer would be the sender's letter in the owner's name. */
function command(text: string): string {
  return text && text.trim().split(/\s+/).length <= MAX_WORDS ? text : 'unsubscribe'
}

/** RFC 6068, kept to one recipient, a subject and a body. Any other header that the sender asks for is ignored. */
export function parseMailto(uri: string): {to: string[]; subject: string; body: string} | undefined {
  if (uri.length > MAX_URI) return undefined
  // A plus sign is itself here, not a space.
  const fields = new URLSearchParams(uri.replace(/^mailto:([^?]*)\??/i, 'to=$1&').replaceAll('+', '%2B'))
  const field = (name: string): string => [...fields].find(([key]) => key.toLowerCase() === name)?.[1] ?? ''
  // The local part keeps its case, since it often holds the token.
  const to = field('to')
  if (!validAddress(to)) return undefined
  return {
    to: [to],
    subject: command(field('subject').replace(/\p{Cc}/gu, ' ')),
    body: command(field('body')),
  }
}
