import type {Core} from '../context.js'

/** The owner's date as YYYY-MM-DD and time as HH:MM, which is how Swedish writes them. */
export function ownerClock({now, seals}: Core): {day: string; time: string} {
  const zone = seals.policy.search.time_zone
  const written = new Date(now()).toLocaleString('sv-SE', {timeZone: zone === 'system' ? undefined : zone})
  return {day: written.slice(0, 10), time: written.slice(11, 16)}
}
