// What plain words say about a booking: its number, its kind, and that it is off.
import type {ScrubbedMail} from '../types.js'
import type {Booking} from './facts.js'
import {bare, fold, lazy, mentions, normalize, ownText, phrases} from './text.js'

const MAX_REFERENCES = 30

const KIND_WORDS: [Booking['kind'], string][] = [
  ['flight', 'flight*|flug*|hinflug|rückflug|vol|vuelo|volo|voo|vlucht|flyg|рейс|フライト|航班|항공편'],
  ['train', 'train|rail|zug*|bahn*|ice|tgv|fahrkarte*|tren|treno|trein|tåg|comboio|pociąg|поезд|新幹線|列車|火车'],
  [
    'car',
    'car rental|rental car|car hire|hire car|mietwagen|location de voiture|alquiler de coche|noleggio|huurauto|レンタカー',
  ],
  [
    'hotel',
    'hotel*|hostel|stay|inn|lodge|motel|guest house|lodging|übernachtung|aufenthalt|séjour|estancia|soggiorno|отель|ホテル|宿泊|酒店',
  ],
  ['bus', 'bus|coach|fernbus|autobus|autocar'],
  ['boat', 'ferry|cruise|fähre|traghetto|veerboot'],
  ['taxi', 'taxi|cab'],
  ['restaurant', 'restaurant*|ristorante|table for|dinner'],
]

const words = lazy(() => ({
  kinds: KIND_WORDS.map(([kind, list]) => ({kind, pattern: phrases(list)})),
  reference: phrases(
    'confirmation|booking|reservation|record locator|pnr|reference|buchungsnummer|buchungscode|buchung|reservierungsnummer|' +
      'auftragsnummer|bestätigungsnummer|référence|dossier|localizador|reserva|prenotazione|boekingsnummer|' +
      'reserveringsnummer|bokningsnummer|rezerwacji|бронирования|予約番号|確認番号|预订号|确认号|예약번호',
  ),
  cancelled: phrases(
    'cancelled|canceled|cancellation confirm*|cancellation of|booking cancellation|reservation cancellation|storniert|' +
      'stornierung*|annulliert|annulé|annulée|annulation de|cancelad*|anulad*|cancelación de|cancelamento d*|' +
      'cancellato|cancellata|annullat*|geannuleerd|avbokad|anulowan*|отменен*|キャンセル完了|' +
      'キャンセルされました|已取消|취소 완료|취소되었',
  ),
  doubt: phrases(
    'not|if|may|might|could|will be|can be|to be|avoid|free|request*|nicht|kostenlos*|falls|wenn|wird|pas|si|sera|non|não|niet|gratuit*',
  ),
}))

export function kindIn(text: string): Booking['kind'] | undefined {
  const folded = fold(normalize(text))
  return words().kinds.find(({pattern}) => mentions(folded, pattern))?.kind
}

/** The code that follows words such as "Booking reference". */
export function referenceIn(written: string): string | null {
  const text = normalize(written)
  for (const label of fold(text).matchAll(words().reference)) {
    const rest = text.slice(label.index + label[0].length, label.index + label[0].length + 50)
    const [, mark, code] =
      /^(?: ?(?:[Nn]umber|[Cc]ode|[Nn][or]\.?|ID|is)){0,2}(\s?[:#])?[\s#]{0,3}([A-Z\d][A-Z\d-]{4,19})(?![\w./:])/.exec(
        rest.replace(/\.(?=\s|$)/g, ' '),
      ) ?? []
    if (code && (mark || /\d/.test(code)) && !/^\d{4}-\d\d-\d\d$/.test(code)) return code
  }
  return null
}

export function saysCancelled(subject: string): boolean {
  const folded = fold(normalize(subject))
  return mentions(folded, words().cancelled) && !/^re:|\?/.test(folded) && !mentions(folded, words().doubt)
}

/** If the subject says that something has been cancelled, every code in the mail that could name a booking or a leg. */
export function cancelledReferences(mail: ScrubbedMail): string[] {
  if (!saysCancelled(mail.subject)) return []
  const text = normalize(`${mail.subject}\n${ownText(mail)}`)
  const codes = text.match(/\b(?:[A-Z]{2,3} \d{1,5}\b|[A-Za-z\d][A-Za-z\d.-]{2,24})/g) ?? []
  const likely = codes.filter((code) => /\d/.test(code) || /^[A-Z]{5,8}\.?$/.test(code))
  return [...new Set(likely.map(bare))].slice(0, MAX_REFERENCES)
}
