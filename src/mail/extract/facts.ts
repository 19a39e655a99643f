// What a worker can learn from one mail. A value that the mail does not settle is null, never a guess.
import * as z from 'zod'

const text = z.string().nullable()
const time = text.describe('ISO 8601. It has an offset only if the mail gave a zone, and may be a date alone.')
const warnings = z.array(z.string()).describe('What was unclear, and how it was read.')

export const bookingSchema = z.object({
  kind: z.enum(['flight', 'hotel', 'car', 'train', 'bus', 'boat', 'taxi', 'restaurant', 'event', 'other']),
  status: z.enum(['confirmed', 'pending', 'cancelled']),
  confirmation_number: text,
  carrier: text.describe('The airline, railway or other provider.'),
  number: text.describe('The flight, train or bus number.'),
  name: text.describe('The hotel, restaurant, event or car.'),
  travellers: z.array(z.string()),
  from: text,
  from_code: text.describe('An IATA airport code.'),
  to: text,
  to_code: text,
  address: text,
  start: time,
  start_zone: text.describe('The zone by name, if the mail named it.'),
  end: time,
  end_zone: text,
  source: z.enum(['markup', 'calendar', 'model']),
  warnings,
})

export const invoiceSchema = z.object({
  status: z.enum(['due', 'automatic', 'paid', 'credit']).describe('"automatic" is collected without the owner acting.'),
  vendor: text,
  number: text,
  amount: z.number().nullable(),
  currency: text.describe('ISO 4217.'),
  due_date: time,
  account_id: text.describe("The owner's account with the vendor."),
  source: z.enum(['markup', 'body', 'attachment']),
  warnings,
})

export const contactSchema = z.object({
  email: z.string(),
  name: text,
  title: text,
  company: text,
  phone: text,
  mobile: text,
})

/** One leg or stay. `uid` is a calendar event's, by which its updates name it. */
export type Booking = z.infer<typeof bookingSchema> & {uid?: string}
export type Invoice = z.infer<typeof invoiceSchema>
export type Contact = z.infer<typeof contactSchema>
