import type {Core} from '../context.js'

export const HOUR_MS = 3_600_000
export const DAY_MS = 24 * HOUR_MS

/** The owner's date as YYYY-MM-DD and time as HH:MM, which is how Swedish writes them. */
export function ownerClock({now, seals}: Core): {day: string; time: string} {
  const zone = seals.policy.search.time_zone
  const written = new Date(now()).toLocaleString('sv-SE', {timeZone: zone === 'system' ? undefined : zone})
  return {day: written.slice(0, 10), time: written.slice(11, 16)}
}

/** 1, 2, 4… times `firstMs`, up to `maxMs`. */
export function backOff(failures: number, firstMs: number, maxMs: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), maxMs)
}
