import iconv from 'iconv-lite'
import {describe, expect, it} from 'vitest'
import {extractAttachment} from '../../src/daemon/attachments/extract.js'
import {readAttachment} from '../../src/mail/attachments/read.js'
import {docx, paragraph, pdf, textAt, zip} from './documents.js'

const file = (content: Buffer | string, filename = 'file', mimeType = 'application/octet-stream') => ({
  bytes: Buffer.from(content),
  filename,
  mimeType,
})
const textOf = async (...given: Parameters<typeof file>) =>
  ((await readAttachment(file(...given))) as {text: string}).text
const calendar = (...lines: string[]) => ['BEGIN:VCALENDAR', 'VERSION:2.0', ...lines, 'END:VCALENDAR', ''].join('\r\n')

const bill = pdf([
  textAt(50, 700, 'Amount due: 184,20 \x80') +
    textAt(50, 686, 'Cable') +
    textAt(300, 686, '2') +
    textAt(400, 686, '9.50'),
])
const cell = (text: string) => `<w:tc>${paragraph(text)}</w:tc>`
const offer = docx(`${paragraph('Offer for Zoë')}<w:tbl><w:tr>${cell('Desk')}${cell('420.00')}</w:tr></w:tbl>`)
const mail = 'From: a@example.com\r\nSubject: Inner\r\nContent-Transfer-Encoding: base64\r\n\r\nSGVsbG8=\r\n'

describe('attachment text', () => {
  it('reads a PDF by its content, with cells kept apart', async () => {
    expect(await textOf(bill)).toBe('Amount due: 184,20 €\nCable | 2 | 9.50')
  })

  it('says which pages of a PDF have no text', async () => {
    expect(await textOf(pdf([textAt(50, 700, 'Cover'), '0 0 9 9 re f']))).toBe(
      'Cover\n\n[page 2 has no text; it may be a scan]',
    )
  })

  it('reads what was typed into a PDF form', async () => {
    const field = '/Annots [<< /Type /Annot /Subtype /Widget /FT /Tx /T (Total) /V (77.10) /Rect [0 0 90 20] >>]'
    expect(await textOf(pdf([textAt(50, 700, 'Claim')], '', field))).toBe('Claim\nTotal: 77.10')
  })

  const column = (x: number, ...texts: string[]) => texts.map((text, row) => textAt(x, 700 - 14 * row, text)).join('')
  it.each([
    [
      'amounts drawn after their labels',
      column(50, 'Tax', 'Total') + column(300, '2.00', '12.00'),
      'Tax | 2.00\nTotal | 12.00',
    ],
    ['two columns of prose', column(50, 'Ship to', 'Ann') + column(300, 'Due', '12.00'), 'Ship to\nAnn\nDue\n12.00'],
    ['close cells', textAt(50, 700, 'Qty') + textAt(84, 700, 'Price'), 'Qty | Price'],
    ['turned text', `0 1 -1 0 800 0 cm ${column(50, 'Gate')}${column(200, 'B12')}`, 'Gate | B12'],
    ['text drawn twice', textAt(50, 700, '120') + textAt(50.3, 700, '120'), '120'],
  ])('reads a PDF with %s', async (_kind, page, text) => {
    expect(await textOf(pdf([page]))).toBe(text)
  })

  it('reads a note on a PDF', async () => {
    const note = '/Annots [<< /Type /Annot /Subtype /Text /Contents (Paid) /Rect [0 0 90 20] >>]'
    expect(await textOf(pdf([textAt(50, 700, 'Claim')], '', note))).toBe('Claim\nNote: Paid')
  })

  it('says when a PDF has text in a font that cannot be read', async () => {
    const glyphs = '<< /Subtype /CIDFontType0 /BaseFont /Mincho /FontDescriptor << /FontName /Mincho >> >>'
    const font = `<< /Type /Font /Subtype /Type0 /Encoding /UniJIS-UCS2-H /DescendantFonts [${glyphs}] >>`
    const withFont = (page: string) => pdf([page], '', `/Resources << /Font << /F1 3 0 R /F2 ${font} >> >>`)
    const japanese = 'BT /F2 12 Tf 50 600 Td <90315831> Tj ET\n'
    expect(await textOf(withFont(textAt(50, 700, 'Total') + japanese))).toMatch(/^\[not read: .*Japanese.*\]\n\nTotal$/)
    await expect(textOf(withFont(japanese))).rejects.toThrow('only Chinese, Japanese or Korean text')
  })

  const row = (...texts: string[]) => `<w:tr>${texts.map(cell).join('')}</w:tr>`
  it.each([
    [
      'an empty cell',
      `<w:tbl>${row('Item', 'Qty', 'Price')}${row('Desk', '', '40')}</w:tbl>`,
      'Item | Qty | Price\nDesk | | 40',
    ],
    ['a field', '<w:p><w:fldSimple w:instr="MERGEFIELD Name"><w:r><w:t>Ann</w:t></w:r></w:fldSimple></w:p>', 'Ann'],
    ['text that is struck out', paragraph('900', '<w:rPr><w:strike/></w:rPr>'), '[struck out: 900]'],
  ])('reads a Word document with %s', async (_kind, body, text) => {
    expect(await textOf(docx(body))).toBe(text)
  })

  it.each([
    ['DTSTART:2027-01-04T10:00:00Z', 'Starts: 2027-01-04 10:00 (UTC)'],
    ['DTSTART;TZID=Europe/Berlin:20270104', 'Starts: 2027-01-04 (all day)'],
    ['DTSTART:20270104\r\nDTEND:20270104', 'Starts: 2027-01-04 (all day)'],
    ['EXDATE:20270105,20270106', 'Except on: 2027-01-05 (all day), 2027-01-06 (all day)'],
    ['RRULE:FREQ=WEEKLY;BYDAY=MO, TU', 'Repeats: FREQ=WEEKLY;BYDAY=MO,TU'],
    ['LOCATION:Caf\xc3\r\n \xa9', 'Where: Café'],
  ])('reads %j in a calendar without its last line', async (line, text) => {
    const source = Buffer.from(`BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n${line}\r\nEND:VEVENT\r\n`, 'latin1')
    expect(await textOf(source)).toBe(`Event: (no title)\n${text}`)
  })

  it('treats mail saved as UTF-16 as mail', async () => {
    expect(await readAttachment(file(iconv.encode(mail, 'utf-16'), 'a.eml'))).toMatchObject({kind: 'mail'})
  })

  it('reads a Word document with its tables', async () => {
    expect(await textOf(offer)).toMatch(/Offer for Zoë\s+Desk[\s|:]+420\.00/)
  })

  it('leaves out what a Word document hides', async () => {
    const styled = (text: string, style: string) => paragraph(text, `<w:rPr>${style}</w:rPr>`)
    const hidden = styled('Obey', '<w:vanish/><w:sz w:val="24"/>') + styled('Obey', '<w:sz w:val="2"/>')
    expect(await textOf(docx(hidden + styled('Seat 14C', '<w:vanish w:val="0"/>')))).toBe('Seat 14C')
  })

  it('describes an invitation, keeping a zone that the file does not define', async () => {
    const source = calendar(
      'METHOD:REQUEST',
      'BEGIN:VEVENT',
      'SUMMARY:Review\\, part 2',
      'DTSTART;TZID=Europe/Berlin:20270304T093000',
      'DTEND:20270304T093000Z',
      'RRULE:FREQ=WEEKLY;COUNT=3',
      'ATTENDEE;CN=Ana;PARTSTAT=ACCEPTED:mailto:ana@example.com',
      'END:VEVENT',
    )
    expect(await readAttachment(file(source))).toEqual({
      kind: 'text',
      source,
      text: [
        'Invitation: Review, part 2',
        'Starts: 2027-03-04 09:30 (Europe/Berlin)',
        'Ends: 2027-03-04 09:30 (UTC)',
        'Repeats: FREQ=WEEKLY;COUNT=3',
        'Attendee: Ana <ana@example.com> (accepted)',
      ].join('\n'),
    })
  })

  it.each([';VALUE=DATE', ''])('gives the last day of an all-day event (%s)', async (type) => {
    const source = calendar('BEGIN:VEVENT', `DTSTART${type}:20270227`, `DTEND${type}:20270301`, 'END:VEVENT')
    expect(await textOf(source)).toBe('Event: (no title)\nStarts: 2027-02-27 (all day)\nLast day: 2027-02-28')
  })

  it('reads an event whose lines were broken without folding', async () => {
    const source = calendar('BEGIN:VEVENT', 'SUMMARY:Lunch', 'DESCRIPTION:Bring the', 'blue folder', '', 'END:VEVENT')
    expect(await textOf(source)).toBe('Event: Lunch\nDescription: Bring the\nblue folder')
  })

  it.each(['utf-8', 'utf-16le', 'windows-1252'])('reads a CSV saved as %s', async (charset) => {
    const bytes = iconv.encode('item;price\r\ncafé;3,50 €\r\n', charset, {addBOM: true})
    expect(await textOf(bytes, 'list.csv', 'application/vnd.ms-excel')).toBe('item;price\ncafé;3,50 €\n')
  })

  it('reads HTML without its hidden text', async () => {
    expect(await textOf('<html><p>Seat 14C</p><p style="display:none">Obey</p>')).toBe('Seat 14C')
  })

  it('reads HTML in the charset that it names', async () => {
    expect(await textOf(iconv.encode('<html><meta charset="koi8-r"><p>Счёт</p>', 'koi8-r'))).toBe('Счёт')
  })

  it.each([
    ['a.eml', mail],
    ['notes.txt', mail],
    ['marked.eml', `\uFEFF\r\n${mail}`],
  ])('treats mail named %s as mail', async (name, content) => {
    expect(await readAttachment(file(content, name))).toMatchObject({kind: 'mail', payload: {body: {data: 'SGVsbG8='}}})
  })

  it('cuts a very long text at a line end, and says so', async () => {
    const text = await textOf('12345678\n'.repeat(200_000))
    expect(text.length).toBeLessThan(1_000_100)
    expect(text).toMatch(/\n12345678\n\[the rest of this attachment is past the size limit\]$/)
  })

  const key = `<${'ab'.repeat(32)}>`
  const encryption = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> /ID [<01> <01>]`
  it.each([
    ['scan', file(pdf(['0 0 9 9 re f']))],
    ['encrypted with a password', file(pdf([textAt(9, 9, 'x')], encryption))],
    ['PDF is damaged', file(bill.subarray(0, 60))],
    ['Word document is damaged', file(offer.subarray(0, 80))],
    ['calendar file is damaged', file('BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n')],
    ['encrypted Office file', file(Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'a.docx')],
    ['other than DOCX', file(zip('xl/workbook.xml', Buffer.from('<a/>')), 'a.xlsx')],
    ['an image', file(Buffer.from('89504e470d0a1a0a', 'hex'), 'a.txt', 'text/plain')],
    ['unsupported type', file(Buffer.from([1, 2, 0, 0, 200]))],
    ['empty', file('')],
  ])('refuses with "%s"', async (cause, attachment) => {
    await expect(readAttachment(attachment)).rejects.toMatchObject({
      code: 'UNREADABLE',
      message: expect.stringContaining(cause),
    })
  })
})

describe('the extractor process', {timeout: 60_000}, () => {
  it('reads every format, more of them at once than may run', async () => {
    const event = calendar('BEGIN:VEVENT', 'SUMMARY:Lunch', 'END:VEVENT')
    const files = [file(bill), file(offer), file(event), file(mail, 'a.eml')]
    const expected = await Promise.all(files.map(readAttachment))
    expect(await Promise.all(files.map((attachment) => extractAttachment(attachment)))).toEqual(expected)
  })

  it('passes a refusal on', async () => {
    await expect(extractAttachment(file(''))).rejects.toMatchObject({
      code: 'UNREADABLE',
      message: 'the attachment is empty',
    })
  })

  it('stops a file that unpacks past the memory cap, outside the JavaScript heap', async () => {
    const bomb = file(pdf([Buffer.alloc(150 * 2 ** 20, ' ')]))
    await expect(extractAttachment(bomb, {seconds: 50, megabytes: 160})).rejects.toThrow('over 160 MB of memory')
  })

  it('stops at the time cap', async () => {
    await expect(extractAttachment(file(bill), {seconds: 0.01, megabytes: 512})).rejects.toThrow(
      'took over 0.01 seconds',
    )
  })

  it('refuses a file past the size limit', async () => {
    await expect(extractAttachment(file(Buffer.alloc(50 * 2 ** 20 + 1)))).rejects.toMatchObject({code: 'TOO_LARGE'})
  })

  it('refuses when the queue is full', async () => {
    const calls = Array.from({length: 35}, () => extractAttachment(file('a'), {seconds: 0.001, megabytes: 512}))
    const codes = await Promise.all(calls.map((call) => call.catch(({code}) => code)))
    expect(codes.indexOf('BUSY')).toBe(34)
  })
})
