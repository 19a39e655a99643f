import {Refusal} from './refusal.js'

export function isLoopback(url: URL): boolean {
  return url.hostname === 'localhost' || url.hostname === '[::1]' || /^127(\.\d+){3}$/.test(url.hostname)
}

/** A stand-in for a real service gets real credentials, so it must be on this machine. */
export function loopbackOrigin(text: string, flag: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url && /^https?:$/.test(url.protocol) && isLoopback(url)) return url.origin
  throw new Refusal('BAD_REQUEST', `${flag} must be an HTTP address on loopback`, 'For example http://127.0.0.1:4002.')
}
