import fc from 'fast-check'
import {describe, expect, it} from 'vitest'
import {dropQuotes, findQuotes, foldThread} from '../../src/mail/quotes.js'
import type {ScrubbedText} from '../../src/mail/types.js'

const quotesOf = (text: string) => findQuotes(text).map((span) => text.slice(...span))
const fold = (...bodies: string[]) =>
  foldThread(bodies.map((body) => ({body: body as ScrubbedText, quotes: findQuotes(body)})))
const quote = (text: string) => text.replace(/^/gm, '> ')

describe('findQuotes', () => {
  it.each([
    'On Mon, 4 Jan 2027 at 10:00, Ana <ana@example.com> wrote:',
    'On Mon, 4 Jan 2027 at 10:00, Ana <\nana@example.com> wrote:',
    'Le 4 janv. 2027, Ana a écrit :',
    'Am 04.01.27 um 10:00 schrieb Ana:',
    '2027年1月4日(月) 10:00 Ana <ana@example.com>:',
    'Ar 4 Ion 2027, am 10:00, ysgrifennodd Ana:',
    'Ana <ana@example.com> 于2027年1月4日写道：',
    'Begin forwarded message:',
  ])('takes in %j, but not the postscript', (attribution) => {
    const block = `${attribution}\n\n> One\n>\n> > Two`
    expect(quotesOf(`Yes.\n\n${block}\n\nPS: bring it`)).toEqual([block])
  })

  it('leaves inline answers out', () => {
    expect(quotesOf('My answers:\n> When?\nAt noon.\n> Where?\nHere.')).toEqual(['> When?', '> Where?'])
  })

  it.each([
    '-----Original Message-----\nFrom: Ana\n\nText',
    '---------- Forwarded message ---------\nFrom: Ana <ana@example.com>\n\nText',
    '________________________________\nFrom: Ana\nSent: Monday\nTo: Bo\nSubject: Plan\n\nText',
    '*Von:* Ana\n*Gesendet:* Montag\n*An:* Bo\n*Betreff:* Plan\n\nText',
    'From:\nAna\nSent:\nMonday\nTo:\nBo\nSubject:\nPlan\n\nText',
    '发件人：Ana\n发送时间：2027年1月4日\n主题：计划\n\nText',
    '________________\nSaatja: Ana <ana@example.com>\nSaadetud: 4. jaanuar 2027 10:00\nAdressaat: Bo\nTeema: Plaan\n\nText',
    'On Monday, 4 January 2027, 10:00:12 GMT, Ana wrote:\n\nText',
    'Ana Ruiz <ana@example.com>\n01/04/2027 10:00 AM\nTo: Bo\ncc:\nSubject: Plan\n\nText',
  ])('runs from %j to the end', (block) => {
    expect(quotesOf(`See below.\n\n${block}`)).toEqual([block])
  })

  it.each([
    'From: London\nTo: Paris\nDate: 4 January 2027 10:00\nSeat: 14C',
    'Here is what she wrote:\n\nA poem.',
    '----- Your order -----\nDesk',
    'We met.\n>From there we walked.',
  ])('finds none in %j', (text) => expect(findQuotes(text)).toEqual([]))

  it('gives ordered spans that hold every marked line', () => {
    const line = fc.constantFrom('', '> quoted', 'own', 'Ana wrote:', '________', 'From: a', 'To: b', 'Subject: c')
    fc.assert(
      fc.property(fc.array(line, {maxLength: 30, size: 'max'}), (lines) => {
        const body = lines.join('\n') as ScrubbedText
        const offsets = findQuotes(body).flat()
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b))
        expect(dropQuotes(body, findQuotes(body))).not.toContain('>')
      }),
    )
  })
})

describe('foldThread', () => {
  const first = 'We will not pay the invoice of 1200 euros before March.\n\nPlease confirm by Friday.'

  it('folds a quote that was wrapped anew, and keeps the postscript', () => {
    const reply =
      'Fine.\n\nAna wrote:\n> We will not pay the invoice\n> of 1200 euros before March.\n>\n> Please confirm by Friday.\n\nPS: call me'
    expect(fold(first, reply)).toEqual([first, 'Fine.\n\nAna wrote:\n[quotes message 1 of this thread]\n\nPS: call me'])
  })

  it('folds nested quotes as one', () => {
    const second = `Fine by me, thanks.\n\nAna wrote:\n${quote(first)}`
    expect(fold(first, second, `Good.\n\nBo wrote:\n${quote(second)}`)[2]).toBe(
      'Good.\n\nBo wrote:\n[quotes message 2 of this thread]',
    )
  })

  it('folds the text under an Outlook header block', () => {
    const head = 'Fine.\n\nFrom: Ana\nSent: Monday\nSubject: Invoice\n\n'
    expect(fold(first, head + first)[1]).toBe(`${head}[quotes message 1 of this thread]`)
  })

  it.each([
    'We will not pay the invoice of 1300 euros before March.',
    'We will pay the invoice of 1200 euros before March.',
    'We will not pay the invoice of 120',
    'pay the invoice of 1200 euros before March.',
  ])('keeps the altered quote %j', (altered) => {
    expect(fold(first, `See:\n${quote(altered)}`)[1]).toContain(altered)
  })

  it('keeps a short excerpt that is answered, and repeats that are no quotes', () => {
    const inline = '> Please confirm by Friday.\nConfirmed.'
    expect(fold(first, inline, first)).toEqual([first, inline, first])
  })

  it('loses no word of a thread', () => {
    const paragraph = fc.tuple(fc.nat(2), fc.nat(12)).map(([depth, n]) => `${'> '.repeat(depth)}paragraph-number-${n}.`)
    const body = fc.array(paragraph).map((paragraphs) => paragraphs.join('\n\n'))
    const words = (bodies: string[]) => new Set(bodies.join(' ').match(/paragraph\S+/g))
    fc.assert(fc.property(fc.array(body), (bodies) => void expect(words(fold(...bodies))).toEqual(words(bodies))))
  })
})
