// The layout of all text that an agent reads. Whatever a sender can write goes through `field` or `body`, and so never
// starts a line: a line that starts with `#` is always Postmaster's, and so is all that stands outside the fence.
import {printable, printableLine} from '../../common/printable.js'
import type {Refusal} from '../../common/refusal.js'
import {fence} from '../../mail/fence.js'
import type {ApiRoutes, Output} from '../wire/index.js'

export type Answer<Route extends keyof ApiRoutes> = Output<ApiRoutes[Route]>
export type Line = string | false | null | undefined | 0

export function lines(...parts: Line[]): string {
  return parts.filter(Boolean).join('\n')
}

/** The line that opens an item. It takes only ids, numbers, enumerated values and the owner's own labels. */
export function heading(...facts: Line[]): string {
  return printableLine(`# ${facts.filter(Boolean).join(' ')}`)
}

export function field(name: string, value: string | number | null | undefined): Line {
  return value !== null && value !== undefined && value !== '' && printableLine(`${name}: ${value}`)
}

export function body(text: string | undefined): Line {
  return (
    text &&
    printable(text)
      .trimEnd()
      .replace(/^(?=(.?))/gm, (_start, first) => (first ? '| ' : '|'))
  )
}

export function untrusted(...items: Line[]): Line {
  const text = lines(...items)
  return text && fence(text)
}

export function refusalText({code, message, hint, retryAfterSeconds}: Refusal): string {
  return lines(field(code, message), field('Hint', hint), retryAfterSeconds && `Try again in ${retryAfterSeconds} s.`)
}

/** To the minute, in this machine's zone, which is usually the owner's. */
export function time(iso: string): string {
  const date = new Date(iso)
  if (Number.isNaN(date.getTime())) return 'undated'
  const ahead = -date.getTimezoneOffset() * 60_000
  const zone = `${ahead < 0 ? '-' : '+'}${new Date(Math.abs(ahead)).toISOString().slice(11, 16)}`
  return `${new Date(date.getTime() + ahead).toISOString().slice(0, 16)}${ahead === 0 ? 'Z' : zone}`
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`
}

export function size(bytes: number): string {
  return bytes < 1024 ? `${bytes} B` : `${Math.round(bytes / 1024)} KB`
}
