// Replays what each mail said, oldest first, into the bookings that now stand.
import {DAY_MS} from '../../common/time.js'
import {MAX_TRAVELLERS} from './booking.js'
import {roughInstant} from './dates.js'
import type {Booking} from './facts.js'
import {mayChange, type Source, type Stated, supplants} from './party.js'
import {bare, overlay, referenceKey, remembering} from './text.js'

/** What one mail says: its bookings, or else the codes named by a cancellation in plain words. */
export interface TravelNews {
  bookings: Booking[]
  cancels: string[]
}

export interface Leg<Origin extends Source> extends Stated<Booking, Origin> {
  /** The mail that first gave this leg, and the leg's place in it. */
  first: {origin: Origin; index: number}
  disputed: boolean
}

/** A leg is compared with no more than this many others, however many mails repeat one number. */
const MAX_RELATED = 32

const spelling = remembering(bare)

export function bookingKeys(booking: Booking): string[] {
  return [referenceKey(booking.confirmation_number), booking.uid].filter((key) => key !== undefined)
}

export function replayTravel<Origin extends Source>(mails: Stated<TravelNews, Origin>[]): Leg<Origin>[] {
  const itinerary = new Itinerary<Origin>()
  for (const {fact, origin} of mails) {
    itinerary.cancel(fact.cancels, origin)
    itinerary.update(fact.bookings, origin)
  }
  return [...itinerary.legs]
}

class Itinerary<Origin extends Source> {
  readonly legs = new Set<Leg<Origin>>()
  private readonly byKey = new Map<string, Leg<Origin>[]>()

  /** A notice that names a flight cancels that flight; one that names none cancels the whole booking. */
  cancel(codes: string[], origin: Origin): void {
    const own = this.related(codes).filter((leg) => mayChange(leg.origin, origin))
    const named = own.filter(({fact}) => fact.number && codes.includes(bare(fact.number)))
    for (const leg of named.length > 0 ? named : own) {
      Object.assign(leg, {fact: {...leg.fact, status: 'cancelled'}, origin})
    }
  }

  update(bookings: Booking[], origin: Origin): void {
    const earlier = new Map(bookings.map((booking) => [booking, this.sameBooking(booking)]))
    const untouched = new Set([...earlier.values()].flat().filter((leg) => mayChange(leg.origin, origin)))
    const open = (booking: Booking): Leg<Origin>[] => earlier.get(booking)?.filter((leg) => untouched.has(leg)) ?? []
    const fresh = new Set(bookings)
    for (const matches of [isSameDeparture, isSameLeg]) {
      for (const booking of fresh) {
        const found = open(booking).filter((leg) => matches(leg.fact, booking))
        for (const leg of cancelsAll(booking) ? found : nearest(found, booking)) {
          const isAnew = supplants(leg.origin, origin) && booking.status !== 'cancelled'
          Object.assign(leg, {fact: isAnew ? booking : changed(leg.fact, booking), origin})
          untouched.delete(leg)
          fresh.delete(booking)
        }
      }
    }
    for (const booking of fresh) {
      for (const leg of open(booking)) if (isRerouted(leg.fact, booking)) this.legs.delete(leg)
      const others = earlier.get(booking)?.filter((leg) => !mayChange(leg.origin, origin)) ?? []
      this.add(booking, {origin, index: bookings.indexOf(booking)}, others)
    }
  }

  private add(fact: Booking, first: Leg<Origin>['first'], strangers: Leg<Origin>[]): void {
    const rivals = strangers.filter((leg) => isSameLeg(leg.fact, fact))
    if (fact.status === 'cancelled' && strangers.length > 0) return
    const disputed = rivals.length > 0 && !rivals.some((leg) => gap(leg.fact, fact) === 0)
    const leg = {fact, origin: first.origin, first, disputed}
    this.legs.add(leg)
    for (const key of bookingKeys(fact)) {
      const known = this.byKey.get(key) ?? []
      if (known.length < MAX_RELATED) this.byKey.set(key, [...known, leg])
    }
  }

  private related(keys: string[]): Leg<Origin>[] {
    return [...new Set(keys.flatMap((key) => this.byKey.get(key) ?? []))].filter((leg) => this.legs.has(leg))
  }

  private sameBooking(booking: Booking): Leg<Origin>[] {
    const alike = ({fact}: Leg<Origin>): boolean =>
      fact.kind === booking.kind || [fact.kind, booking.kind].includes('other')
    return this.related(bookingKeys(booking)).filter(alike)
  }
}

function changed(old: Booking, news: Booking): Booking {
  const merged = overlay(old, news)
  return {
    ...merged,
    kind: news.kind === 'other' ? old.kind : news.kind,
    travellers: [...new Set([...old.travellers, ...news.travellers])].slice(0, MAX_TRAVELLERS),
    start_zone: news.start ? news.start_zone : old.start_zone,
    // An old end says nothing about a start that has moved.
    end: news.end ?? (gap(old, news) ? null : old.end),
    end_zone: news.end || gap(old, news) ? news.end_zone : old.end_zone,
  }
}

function cancelsAll(booking: Booking): boolean {
  return (
    booking.status === 'cancelled' &&
    !(booking.start ?? booking.number ?? booking.from_code ?? booking.from ?? booking.uid)
  )
}

/** Undefined when either side leaves the value out. */
function agree(a: string | null | undefined, b: string | null | undefined): boolean | undefined {
  return a && b ? a === b || spelling(a) === spelling(b) : undefined
}

function sameStop(a: Booking, b: Booking, end: 'from' | 'to'): boolean | undefined {
  return agree(a[`${end}_code`], b[`${end}_code`]) ?? agree(a[end], b[end])
}

function isSameDeparture(old: Booking, news: Booking): boolean {
  return agree(old.uid, news.uid) || (gap(old, news) === 0 && isSameLeg(old, news))
}

function isSameLeg(old: Booking, news: Booking): boolean {
  if (agree(old.uid, news.uid)) return true
  if (!['flight', 'train', 'bus', 'boat'].includes(old.kind)) {
    return old.source !== 'calendar' || news.source !== 'calendar' || agree(old.name, news.name) !== false
  }
  const route = [sameStop(old, news, 'from'), sameStop(old, news, 'to')]
  if (route.includes(false)) return false
  return route.includes(true) || (agree(old.number, news.number) ?? agree(old.uid, news.uid) ?? true)
}

/** A new connection replaces the old one that left from, or led to, the same place at about the same time. */
function isRerouted(old: Booking, news: Booking): boolean {
  const shared = sameStop(old, news, 'from') || sameStop(old, news, 'to')
  return news.status !== 'cancelled' && Boolean(shared) && (gap(old, news) ?? Infinity) < 2 * DAY_MS
}

function gap(a: Booking, b: Booking): number | undefined {
  return a.start && b.start ? Math.abs(roughInstant(a.start) - roughInstant(b.start)) : undefined
}

function nearest<T extends {fact: Booking}>(legs: T[], booking: Booking): T[] {
  return legs.toSorted((a, b) => (gap(a.fact, booking) ?? 0) - (gap(b.fact, booking) ?? 0)).slice(0, 1)
}
