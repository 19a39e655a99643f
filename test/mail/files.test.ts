import {spawnSync} from 'node:child_process'
import {mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {Readable} from 'node:stream'
import fc from 'fast-check'
import {afterAll, describe, expect, it} from 'vitest'
import {readMailFiles} from '../../src/mail/raw/files.js'
import {splitMbox} from '../../src/mail/raw/mbox.js'

const root = mkdtempSync(join(tmpdir(), 'postmaster-files-'))
afterAll(() => rmSync(root, {recursive: true}))

function folderOf(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(root, 'mail-'))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true})
    writeFileSync(join(folder, name), content)
  }
  return folder
}
const read = (...paths: string[]) => Readable.from(readMailFiles(paths)).toArray()
const mail = 'From: ana@example.com\nSubject: Lunch\n\nAt the café.\n'
const fromLine = 'From 1@xxx Mon Jan 04 10:00:00 +0100 2027\n'

describe('readMailFiles', () => {
  it.each([
    ['a byte order mark', `\uFEFF${mail}`],
    ['empty lines first', `\r\n\n${mail}`],
    ['a From line', fromLine + mail],
    ['UTF-16', Buffer.from(`\uFEFF${mail}`, 'utf16le')],
    ['bare CR line ends', mail.replaceAll('\n', '\r')],
    ["Apple Mail's wrapping", `${Buffer.byteLength(mail)}   \n${mail}<?xml version="1.0"?><plist/>`],
  ])('reads a file with %s', async (_kind, content) => {
    expect((await read(folderOf({'a.eml': content}))).map(({raw}) => raw.toString())).toEqual([mail])
  })

  it.each(['\n', '\r\n'])('reads a Takeout mbox with %j line ends', async (lineEnd) => {
    const takeout = 'X-GM-THRID: 18446744073709551615\nX-Gmail-Labels: Inbox,"Bills, paid",\n =?UTF-8?Q?Re=C3=A7us?=\n'
    const body = '>From here\n>>From there\n\nFrom 9:00 we are open\nNote: ring\n'
    const mbox = `${fromLine}${takeout}${mail}${body}\n${fromLine}${mail}\n`.replaceAll('\n', lineEnd)
    const file = join(folderOf({'all.mbox': mbox}), 'all.mbox')
    const [first, second, ...more] = await read(file)
    expect(first).toMatchObject({
      file: `${file}#1`,
      labels: ['Inbox', 'Bills, paid', 'Reçus'],
      threadId: 'ffffffffffffffff',
      date: new Date('2027-01-04T09:00Z'),
    })
    expect(first.raw.toString()).toContain(`\nFrom here${lineEnd}>From there`)
    expect([second.raw.toString(), more]).toEqual([mail.replaceAll('\n', lineEnd), []])
  })

  it('splits an mbox alike wherever its chunks end', async () => {
    const entries = [10, 900, 1100, 3000, 0].map((size) => `${fromLine}${mail}${'x'.repeat(size)}\n\n`)
    const whole = Buffer.from(entries.join(''))
    await fc.assert(
      fc.asyncProperty(fc.integer({min: 20, max: 2000}), async (size) => {
        const chunks = Array.from({length: Math.ceil(whole.length / size)}, (_, at) =>
          whole.subarray(at * size, (at + 1) * size),
        )
        expect((await Readable.from(splitMbox(Readable.from(chunks))).toArray()).map(String)).toEqual(entries)
      }),
    )
  })

  it('walks folders and Maildirs once, past what is not mail', async () => {
    const folder = folderOf({
      '10.eml': mail,
      '2.EML': mail,
      '.Sent/cur/1:2,S': mail,
      '.DS_Store': '\0',
      '._2.EML': '\0',
      'notes.txt': 'x',
    })
    symlinkSync(folder, join(folder, 'loop'))
    expect((await read(folder)).map(({file}) => file.slice(folder.length + 1))).toEqual([
      '.Sent/cur/1:2,S',
      '2.EML',
      '10.eml',
    ])
  })

  it.each([
    ['Outlook .msg', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
    ['a zip archive', 'PK\x03\x04'],
    ['is empty', ''],
    ['no mail headers', 'Dear diary'],
  ])('names a file that is not mail: %s', async (cause, content) => {
    const folder = folderOf({'a.eml': content})
    await expect(read(join(folder, 'a.eml'))).rejects.toThrow(cause)
    await expect(read(folder)).rejects.toThrow(cause)
  })

  it('refuses a missing path and a folder without mail', async () => {
    await expect(read(join(root, 'none'))).rejects.toThrow('does not exist')
    await expect(read(folderOf({'a.txt': 'x'}))).rejects.toThrow('holds no mail')
  })
})

describe('postmaster preview', {timeout: 60_000}, () => {
  const preview = (...args: string[]) =>
    spawnSync(process.execPath, ['bin/run.js', 'preview', ...args], {encoding: 'utf8', env: {}})
  const folder = folderOf({
    'a.eml': `${mail}${'More. '.repeat(5000)}\nThe end \x1b[2J`,
    'b.eml': 'From: a@example.org\nSubject: Sign in\n\nYour verification code is 481516.\n',
    'c.eml': '',
    'd.mbox': `${fromLine}X-Gmail-Labels: Inbox,Agent-Blocked\n${mail}\n${fromLine}X-Gmail-Labels: Spam\n${mail}`,
    'e.eml': 'Content-Type: message/rfc822\n\n'.repeat(60),
  })

  it('gives one row for each mail, with the body uncut', () => {
    const {stdout, status} = preview(folder, '--json')
    expect(status).toBe(0)
    expect(JSON.parse(stdout)).toMatchObject([
      {verdict: 'shown', reason: null, message: {subject: 'Lunch', body_text: expect.stringContaining('The end')}},
      ...['sign-in code', 'the file is not mail: it is empty', 'blocked label', 'spam', 'too deep to check'].map(
        (reason) => ({verdict: 'withheld', reason, message: null}),
      ),
    ])
  })

  it("withholds what the daemon would: labels under the blocked one, and trash in the account's language", () => {
    const labels = ['Inbox,agent-blocked/Health', 'Inbox,Agent Blocked', 'Bin,Opened', 'Papierkorb', 'Inbox,Trashy']
    const mbox = labels.map((names) => `${fromLine}X-Gmail-Labels: ${names}\n${mail}\n`).join('')
    const rows = JSON.parse(preview(folderOf({'all.mbox': mbox}), '--json').stdout)
    expect(rows.map(({reason}) => reason)).toEqual(['blocked label', 'blocked label', 'trash', 'trash', null])
  })

  it('tells a person why, and sums up', () => {
    const {stdout} = preview(folder)
    expect(stdout).toContain('b.eml  withheld: sign-in code\n  Its purpose is to carry a one-time code.')
    expect(stdout).toContain('6 mails: 1 shown, 5 withheld')
    expect(stdout).not.toMatch(/481516|\p{Cc}\[/u)
  })

  it('applies a policy file', () => {
    const policy = join(folderOf({'policy.json': '{"scrub": {"blocked_senders": ["example.com"]}}'}), 'policy.json')
    expect(JSON.parse(preview(join(folder, 'a.eml'), '--policy', policy, '--json').stdout)[0].reason).toBe(
      'blocked sender',
    )
  })

  it('prints only the error when a path is wrong', () => {
    const {stdout, status} = preview(folder, join(root, 'none'), '--json')
    expect([status, JSON.parse(stdout).code]).toEqual([1, 'BAD_FILE'])
  })
})
