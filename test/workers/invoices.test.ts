import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {findDates} from '../../src/mail/extract/dates.js'
import {readInvoices, replayInvoices} from '../../src/mail/extract/invoices.js'
import {fold, normalize} from '../../src/mail/extract/text.js'
import {jsonLd, RECEIVED, scrubbed} from './mail.js'

async function read(text, {documents = [], ...rest} = {}) {
  const [subject, ...lines] = text.split('\n')
  return readInvoices(await scrubbed({subject, body: lines.join('\n'), ...rest}), RECEIVED, async () => documents)
}
const line = ({status, number, amount, currency, due_date}) => `${status} ${number} ${amount} ${currency} ${due_date}`

describe('from the body', () => {
  test.each([
    [
      'Invoice INV-2041\nSubtotal: $1,100.00\nTax: $134.56\nTotal: $1,234.56\nDue date: March 31, 2027',
      'due INV-2041 1234.56 USD 2027-03-31',
    ],
    [
      'Your bill is ready\nPrevious balance $80.00\nPayment received -$80.00\nAmount due: $92.14\nMinimum payment due: $25.00\nPayment due date: 03/22/2027',
      'due null 92.14 USD 2027-03-22',
    ],
    [
      'Invoice\nHi, invoice no. 7781 for £480 is attached. Please pay £480 by Friday, 19th March 2027.',
      'due 7781 480 GBP 2027-03-19',
    ],
    [
      'Your invoice\nYour invoice #A-17 for 350.00 CAD is due on Mar 15.\nIf you have already paid, thank you for your payment.',
      'due A-17 350 CAD 2027-03-15',
    ],
    [
      'Tax invoice\nInvoice No: GST/27/0042\nGrand Total: ₹1,23,456.00\nDue Date: 16-Mar-2027',
      'due GST/27/0042 123456 INR 2027-03-16',
    ],
    [
      'Invoice 5512\nInvoice date: 1 March 2027\nTotal (excl. VAT) €100.00\nTotal (incl. VAT) €121.00\nTerms: Net 30',
      'due 5512 121 EUR 2027-03-31',
    ],
    [
      'Ihre Rechnung\nRechnungsnummer: RE-2027-0815\nRechnungsdatum: 01.03.2027\nSumme netto 1.037,45 €\nRechnungsbetrag: 1.234,56 €\nZahlbar bis 05.04.2027',
      'due RE-2027-0815 1234.56 EUR 2027-04-05',
    ],
    ["Rechnung Nr. 88213\nTotal CHF 2'450.50\nZahlbar innert 30 Tagen", 'due 88213 2450.5 CHF 2027-04-01'],
    ['Rechnung 4471\nBitte überweisen Sie 1.200,- € bis zum 15. März 2027.', 'due 4471 1200 EUR 2027-03-15'],
    [
      'Votre facture n° F2027-031\nTotal HT : 1 000,00 €\nTotal TTC : 1\u202f200,00 €\nDate d’échéance : 1er avril 2027',
      'due F2027-031 1200 EUR 2027-04-01',
    ],
    [
      'Factura Nº 2027/118\nImporte total: 89,90 EUR\nFecha de vencimiento: 04/05/2027',
      'due 2027/118 89.9 EUR 2027-05-04',
    ],
    [
      'Sua fatura chegou\nValor a pagar: R$ 2.310,07\nVencimento: 10 de março de 2027',
      'due null 2310.07 BRL 2027-03-10',
    ],
    ['Fattura n. 45/2027\nTotale da pagare € 640,00\nScadenza 30/04/2027', 'due 45/2027 640 EUR 2027-04-30'],
    ['Factuur 20270099\nTe betalen: € 59,95\nVervaldatum: 12-03-2027', 'due 20270099 59.95 EUR 2027-03-12'],
    ['Faktura\nFakturanummer: 90311\nAtt betala: 1 499 kr\nFörfallodatum: 2027-03-30', 'due 90311 1499 SEK 2027-03-30'],
    ['Faktura\nFakturanr. 3310\nÅ betale: kr 2 100,00\nForfallsdato: 16.03.27', 'due 3310 2100 NOK 2027-03-16'],
    [
      'Faktura VAT nr FV/12/03/2027\nDo zapłaty: 1 845,00 zł\nTermin płatności: 16 marca 2027 r.',
      'due FV/12/03/2027 1845 PLN 2027-03-16',
    ],
    ['Faktura č. 270045\nCelkem k úhradě: 12 100 Kč\nDatum splatnosti: 16. 3. 2027', 'due 270045 12100 CZK 2027-03-16'],
    ['Számla\nFizetendő: 45.900 Ft\nFizetési határidő: 2027. március 10.', 'due null 45900 HUF 2027-03-10'],
    ['Faturanız hazır\nÖdenecek Tutar: 1.050,75 TL\nSon Ödeme Tarihi: 18 Mart 2027', 'due null 1050.75 TRY 2027-03-18'],
    ['Счёт № 318\nИтого к оплате: 15 400,00 руб.\nОплатить до 12 марта 2027 г.', 'due 318 15400 RUB 2027-03-12'],
    [
      'ご請求のお知らせ\n請求書番号：Ｔ－７７０１\nご請求金額：１２，８００円\nお支払期限：2027年3月31日',
      'due T-7701 12800 JPY 2027-03-31',
    ],
    [
      '账单通知\n账单编号：ZD8812\n应付金额：¥3,200.50\n付款截止日期：2027年3月20日',
      'due ZD8812 3200.5 CNY 2027-03-20',
    ],
    ['청구서\n청구 금액: 55,000원\n납부 기한: 2027년 3월 25일', 'due null 55000 KRW 2027-03-25'],
    [
      'فاتورة\nرقم الفاتورة: ٤٤١٢\nالمبلغ المستحق: ٣٥٠٫٥٠ ر.س\nتاريخ الاستحقاق: ٢٠/٠٣/٢٠٢٧',
      'due 4412 350.5 SAR 2027-03-20',
    ],
    ['Your receipt from Acme #2210-4471\nAmount paid $20.00\nDate paid March 1, 2027', 'paid null 20 USD null'],
    ['Invoice 9001\nTotal $75.00\nAmount paid $75.00\nBalance due $0.00', 'paid 9001 75 USD null'],
    ['Invoice 9002\nTotal $75.00\nAmount paid $0.00\nDue upon receipt', 'due 9002 75 USD null'],
    ['Invoice 9003\nAmount due: $75.00\nDue date: 2027-03-09\nStatus: Paid', 'paid 9003 75 USD 2027-03-09'],
    ['Invoice 9004 has not been paid\nTotal $75.00', 'due 9004 75 USD null'],
    ['Invoice 9005\nTotal\n$75.00\nDue\n9 March 2027\nReceipt\n', 'due 9005 75 USD 2027-03-09'],
    [
      'Ihre Rechnung 7002\nGesamtbetrag 19,99 €\nDer Betrag wird am 08.03.2027 von Ihrem Konto abgebucht.',
      'automatic 7002 19.99 EUR 2027-03-08',
    ],
    [
      'Your bill\nYour bill of £84.12 is due on 18/03/2027.\nSet up Direct Debit and save £5.',
      'due null 84.12 GBP 2027-03-18',
    ],
    [
      'Invoice\nDate\tInvoice number\tBalance due\tMinimum\tDue date\n2027-03-01\tX-991\t€310.00\t€9.00\t2027-03-31',
      'due X-991 310 EUR 2027-03-31',
    ],
    [
      'Rechnung 2027-19\nBetrag: 119,00 €\nZahlbar bis 09.03.2027 mit 2% Skonto, bis 01.04.2027 ohne Abzug.',
      'due 2027-19 119 EUR 2027-04-01',
    ],
    ['Reminder\nYour rent of $1,850 is due on April 1st.', 'due null 1850 USD 2027-04-01'],
    ['Credit note CN-12\nTotal: €30.00', 'credit CN-12 30 EUR null'],
  ])('%j', async (text, expected) => {
    expect((await read(text)).map(line)).toEqual([expected])
  })

  test.each([
    'Spring sale\nSave a total of $50 on orders placed by March 9.',
    'Lunch?\nBill says it came to $12.50 each.',
    'Your statement is ready\nSign in to view it.',
    'Simple invoicing for freelancers\nSend invoices from $9 a month.',
  ])('no bill in %j', async (text) => {
    expect(await read(text)).toEqual([])
  })

  test('a date or amount with two readings is left open, and says so', async () => {
    const [date] = await read('Invoice 31\nAmount due: €40.00\nDue date: 04/05/2027')
    expect(date).toMatchObject({due_date: null, warnings: ['"04/05/2027" could be 2027-05-04 or 2027-04-05.']})
    const [dinars] = await read('Invoice 312\nAmount due: KWD 1,250\nDue: 2027-04-01')
    expect(dinars.amount).toBeNull()
    const [open] = await read('Invoice 313\nAmount due: EUR 1.250\nDue: 2027-04-01')
    expect(open).toMatchObject({amount: null, warnings: ['The amount "EUR 1.250" has two readings.']})
  })

  test('another date in the mail shows which comes first', async () => {
    const dueAfter = async (issued) =>
      (await read(`Invoice 314\nIssued ${issued}\nTotal $4.00\nDue 04/05/2027`))[0].due_date
    expect([await dueAfter('02/28/2027'), await dueAfter('28/02/2027')]).toEqual(['2027-04-05', '2027-05-04'])
  })

  test('any amount, as any of these countries prints it, reads back', async () => {
    const labels = {
      'en-US': 'Invoice\nAmount due',
      'en-IN': 'Invoice\nAmount due',
      'de-DE': 'Rechnung\nZu zahlen',
      'de-CH': 'Rechnung\nZu zahlen',
      'fr-FR': 'Facture\nNet à payer',
      'pt-BR': 'Fatura\nValor a pagar',
      'nl-NL': 'Factuur\nTe betalen',
    }
    const cases = [
      fc.constantFrom(...Object.keys(labels)),
      fc.constantFrom('EUR', 'GBP', 'CHF', 'USD'),
      fc.integer({min: 1, max: 2e9}),
    ]
    await fc.assert(
      fc.asyncProperty(...cases, async (locale, currency, cents) => {
        const shown = new Intl.NumberFormat(locale, {style: 'currency', currency}).format(cents / 100)
        expect(await read(`${labels[locale]}: ${shown}`)).toMatchObject([{amount: cents / 100, currency}])
      }),
    )
  })

  test('any date, as any of these languages spells it, reads back', () => {
    const locales = 'en-US en-GB de fr es it pt nl sv da nb fi pl cs hu ro tr ru uk el id vi ja zh ko'.split(' ')
    fc.assert(
      fc.property(
        fc.constantFrom(...locales),
        fc.constantFrom('long', 'medium'),
        fc.nat(3000),
        (locale, dateStyle, days) => {
          const date = new Date(Date.UTC(2024, 0, 1 + days))
          const shown = new Intl.DateTimeFormat(locale, {dateStyle, timeZone: 'UTC'}).format(date)
          expect(findDates(fold(normalize(shown)), RECEIVED)[0]?.readings[0], shown).toBe(
            date.toISOString().slice(0, 10),
          )
        },
      ),
      {numRuns: 1000},
    )
  })
})

describe('from an attachment', () => {
  const table =
    'ACME LTD\nINVOICE\nInvoice no. Invoice date Due date\nA-5521 01 Mar 2027 31 Mar 2027\nItem Qty Price Total\nDesign 2 400.00 800.00\nSubtotal 800.00\nVAT 20% 160.00\nTOTAL GBP 960.00'

  test('a bill whose figures are only in its PDF', async () => {
    const found = await read('March\nPlease see attached.', {documents: [table], from: 'Acme Billing <a@acme.example>'})
    expect(found.map(line)).toEqual(['due A-5521 960 GBP 2027-03-31'])
    expect(found[0]).toMatchObject({vendor: 'Acme', source: 'attachment'})
  })

  test('a receipt stays paid although its PDF asks for payment', async () => {
    const found = await read('Your receipt\nAmount paid £960.00', {documents: [`${table}\nAmount due £960.00`]})
    expect(found.map(line)).toEqual(['paid A-5521 960 GBP 2027-03-31'])
  })

  test('two PDFs are two bills', async () => {
    const found = await read('Invoices\nBoth attached.', {documents: [table, table.replace('5521', '5522')]})
    expect(found.map(({number}) => number)).toEqual(['A-5521', 'A-5522'])
  })
})

test('markup is read as JSON-LD and as microdata, and a broken block costs only itself', async () => {
  const invoice = {'@type': 'Invoice', provider: {name: 'Water'}, totalPaymentDue: '$70.00', paymentDue: '2027-03-21'}
  const body = `<script type="application/ld+json">{"@type":</script>${jsonLd(invoice)}
    <div itemscope itemtype="https://schema.org/Invoice"><link itemprop="paymentStatus" href="https://schema.org/PaymentComplete">
    <p itemprop="totalPaymentDue" itemscope><b itemprop="price">1.234,50</b><b itemprop="priceCurrency">EUR</b></p></div>`
  expect((await read(`Bills\n${body}`, {type: 'html'})).map(line)).toEqual([
    'due null 70 USD 2027-03-21',
    'paid null 1234.5 EUR null',
  ])
})

describe('later mail', () => {
  const bill = 'Invoice 4410\nAmount due $75.00\nDue 2027-03-20'
  async function replay(...mails) {
    const stated = mails.map(async ([text, sender = 'a@vendor.example', sender_verified = true]) => ({
      fact: await read(text),
      origin: {sender, sender_verified},
    }))
    return replayInvoices(await Promise.all(stated)).map(({fact}) => `${fact.status} ${fact.amount}`)
  }

  test('a reminder is the same bill, and a receipt settles it', async () => {
    expect(await replay([bill], [`Reminder: ${bill}`])).toEqual(['due 75'])
    expect(await replay([bill], ['Payment received for invoice 4410\nThank you.'])).toEqual(['paid 75'])
    expect(await replay([bill], ['Your receipt\nAmount paid $75.00', 'b@pay.vendor.example'])).toEqual(['paid 75'])
  })

  test('a part payment, a stranger and a forger settle nothing', async () => {
    const receipt = 'Receipt for invoice 4410\nAmount paid $75.00'
    expect(await replay([bill], [receipt.replace('75', '25')])).toEqual(['due 75'])
    expect(await replay([bill], [receipt, 'a@other.example'])).toEqual(['due 75', 'paid 75'])
    expect(await replay([bill], [receipt, 'a@vendor.example', false])).toEqual(['due 75', 'paid 75'])
  })
})
