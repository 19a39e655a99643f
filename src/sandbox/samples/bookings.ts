import {textPdf} from './pdf.js'
import {type Calendar, page, type Sample, spelledOut} from './sample.js'

const labels = ['INBOX', 'CATEGORY_UPDATES']

export function bookings(day: Calendar): Sample[] {
  return [flight(day(9)), hotel(day(9), day(12)), train(day(4), day(-2)), invoice(day(-1), day(13)), bill(day(6))]
}

function jsonLd(item: object): string {
  return `<script type="application/ld+json">${JSON.stringify({'@context': 'https://schema.org', ...item})}</script>`
}

function flight(date: string): Sample {
  const reservation = {
    '@type': 'FlightReservation',
    reservationNumber: 'KX7R2M',
    reservationStatus: 'https://schema.org/ReservationConfirmed',
    underName: {'@type': 'Person', name: 'Alex Morgan'},
    reservationFor: {
      '@type': 'Flight',
      flightNumber: '418',
      airline: {'@type': 'Airline', name: 'Tern Air', iataCode: 'ZZ'},
      departureAirport: {'@type': 'Airport', name: 'Keflavík', iataCode: 'KEF'},
      departureTime: `${date}T08:15:00+00:00`,
      arrivalAirport: {'@type': 'Airport', name: 'Istanbul', iataCode: 'IST'},
      arrivalTime: `${date}T16:50:00+03:00`,
    },
  }
  const body = `<h1>You are going to Istanbul</h1><p>Booking reference: KX7R2M</p>
<p>Flight ZZ 418 on ${spelledOut(date)} leaves Keflavík (KEF) at 08:15 and lands in Istanbul (IST) at 16:50.</p>`
  return {
    key: 'flight',
    hoursAgo: 45,
    from: 'Tern Air <bookings@ternair.example>',
    subject: 'Your flight to Istanbul is booked',
    html: page(body, jsonLd(reservation)),
    labels,
  }
}

function hotel(arrival: string, departure: string): Sample {
  return {
    key: 'hotel',
    hoursAgo: 44,
    from: 'Hotel Lale <stay@hotel-lale.example>',
    subject: 'Your stay at Hotel Lale',
    html: page(`<div itemscope itemtype="https://schema.org/LodgingReservation">
<link itemprop="reservationStatus" href="https://schema.org/ReservationConfirmed">
<p>Reservation number: <span itemprop="reservationNumber">HL-58214</span></p>
<p itemprop="reservationFor" itemscope itemtype="https://schema.org/LodgingBusiness">
<span itemprop="name">Hotel Lale</span>, <span itemprop="address">12 Lale Sokak, Istanbul</span></p>
<p>Check in: <time itemprop="checkinTime" datetime="${arrival}T15:00:00+03:00">${spelledOut(arrival)}, 15:00</time></p>
<p>Check out: <time itemprop="checkoutTime" datetime="${departure}T11:00:00+03:00">${spelledOut(departure)}, 11:00</time></p>
</div>`),
    labels,
  }
}

function train(date: string, booked: string): Sample {
  const compact = date.replaceAll('-', '')
  const calendar = [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    'PRODID:-//Northline Rail//Tickets//EN',
    'BEGIN:VEVENT',
    'UID:NR4T8W@northline-rail.example',
    `DTSTAMP:${booked.replaceAll('-', '')}T120000Z`,
    `DTSTART;TZID=Europe/London:${compact}T093000`,
    `DTEND;TZID=Europe/London:${compact}T112200`,
    'SUMMARY:Train from London Kings Cross to York',
    'LOCATION:London Kings Cross',
    'DESCRIPTION:Booking reference: NR4T8W\\nCoach C\\, seat 41',
    'END:VEVENT',
    'END:VCALENDAR',
    '',
  ]
  return {
    key: 'train',
    hoursAgo: 52,
    from: 'Northline Rail <tickets@northline-rail.example>',
    subject: 'Your train ticket to York',
    text: `Booking reference: NR4T8W\n\nYour train leaves London Kings Cross on ${spelledOut(date)} at 09:30 and reaches York at 11:22. Coach C, seat 41.`,
    attachments: [{filename: 'journey.ics', contentType: 'text/calendar', content: calendar.join('\r\n')}],
    labels,
  }
}

function invoice(issued: string, due: string): Sample {
  const content = textPdf([
    'Oakmill Printing',
    'Invoice number: INV-2041',
    `Invoice date: ${spelledOut(issued)}`,
    'Bill to: Alex Morgan',
    'Catalogue proofs, 40 pages: $1,070.00',
    'Tax: $214.00',
    'Total due: $1,284.00',
    `Due date: ${spelledOut(due)}`,
  ])
  return {
    key: 'invoice',
    hoursAgo: 22,
    from: 'Oakmill Printing <billing@oakmill.example>',
    subject: 'Invoice INV-2041 from Oakmill Printing',
    text: 'Hello,\n\nYour invoice is attached. Thank you for your order.\n\nOakmill Printing',
    attachments: [{filename: 'INV-2041.pdf', contentType: 'application/pdf', content}],
  }
}

function bill(due: string): Sample {
  const markup = jsonLd({
    '@type': 'Invoice',
    provider: {'@type': 'Organization', name: 'Brightwater Energy'},
    totalPaymentDue: {'@type': 'PriceSpecification', price: '86.40', priceCurrency: 'GBP'},
    paymentStatus: 'https://schema.org/PaymentDue',
    paymentDueDate: due,
  })
  return {
    key: 'bill',
    hoursAgo: 66,
    from: 'Brightwater Energy <no-reply@brightwater.example>',
    subject: 'Your energy bill is ready',
    html: page(`<p>Your bill comes to £86.40, due on ${spelledOut(due)}.</p>`, markup),
    labels,
  }
}
