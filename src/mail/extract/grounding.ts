// A model may only point at what the mail says. Whatever it adds of its own is dropped.
import {findDates, isoTime} from './dates.js'
import {escapePattern, fold, normalize, tidy} from './text.js'

export class Grounding {
  private readonly folded: string
  private readonly dates: string[][]

  constructor(text: string, received: number) {
    this.folded = fold(normalize(text))
    this.dates = findDates(this.folded, received).map(({readings}) => readings)
  }

  /** The value, if the mail has it as whole words. Case, accents and spacing may differ. */
  text(claimed: string | null | undefined): string | null {
    const value = tidy(claimed)
    const letters = [...fold(normalize(value ?? '')).replace(/\s/g, '')]
    if (letters.length === 0) return null
    const pattern = `(?<![a-z\\d]|\\d[.,])${letters.map(escapePattern).join('\\s{0,3}')}(?![a-z\\d]|(?<=\\d)[.,]\\d)`
    return new RegExp(pattern).test(this.folded) ? value : null
  }

  /** As much of an ISO time as the mail bears out: the day, then the hour, then the offset. */
  time(claimed: string | null | undefined): string | null {
    const time = isoTime(tidy(claimed))
    if (!time || this.spellingsOf(time).length === 0) return null
    if (time.length === 10 || !this.hasClock(Number(time.slice(11, 13)), time.slice(14, 16))) return time.slice(0, 10)
    const offset = time.slice(19)
    return `${time.slice(0, 16)}:00${this.hasOffset(offset) ? offset : ''}`
  }

  /** Whether the mail writes this day only in a way that could also mean another. */
  isAmbiguous(time: string): boolean {
    return this.spellingsOf(time).every((readings) => readings.length > 1)
  }

  private spellingsOf(time: string): string[][] {
    return this.dates.filter((readings) => readings.includes(time.slice(0, 10)))
  }

  private hasClock(hour: number, minute: string): boolean {
    const minutes = minute === '00' ? '(?:[:.]00)?' : `[:.]${minute}`
    const twelve = `0?${hour % 12 || 12}${minutes} ?${hour < 12 ? 'a' : 'p'}\\.?m\\b`
    const whole = minute === '00' ? `|0?${hour} ?(?:h\\b|uhr|時)` : ''
    const other = hour < 12 ? '(?! ?p\\.?m\\b)' : ''
    return new RegExp(`(?<![\\d:])(?:0?${hour}[:.h時]${minute}(?!\\d)${other}|${twelve}${whole})`).test(this.folded)
  }

  private hasOffset(offset: string): boolean {
    if (/^(Z|\+00:00)$/.test(offset)) return /\b(utc|gmt)\b(?! ?[+-])|\dz\b|\+00:?00/.test(this.folded)
    const [, sign, hours, minutes] = /^([+-])(\d\d):(\d\d)$/.exec(offset) ?? []
    if (!sign) return false
    const named = `(?:utc|gmt) ?\\${sign}0?${Number(hours)}${minutes === '00' ? '(?::?00)?' : `:?${minutes}`}(?![\\d:])`
    return new RegExp(`${named}|:\\d\\d${sign === '+' ? ' ?' : ':\\d\\d'}\\${sign}${hours}:?${minutes}`).test(
      this.folded,
    )
  }
}
