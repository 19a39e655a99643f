// Each pass of training sees every mail changed a little, so that the model learns what does not change.
import {Passage} from '../src/mail/secrets/passage.js'
import {Budget} from '../src/mail/text/limits.js'
import {happens, type Random, type Template, unmarked} from './templates.js'

export interface Stock {
  /** Ordinary plain mails. They stand in for footers, and for the rest of a thread. */
  others: Template[]
  /** Their names, versions, paths and the like. */
  oddWords: string[]
}

const SHORT_SECRETS = `d:4 d:5 d:6 d:6 d:6 d:7 d:8 d:9 d:10 d:12 d:3-3 d:3_3 d:4_4 d:4-4 d:2_2_2 d:3-3-3 d:1_1_1_1_1_1 U:5 U:6 U:8 U:4-4 U:3-3 U:3-3-3
  Ud:4 Ud:5 Ud:6 Ud:8 Ud:10 Ud:12 Ud:3-3 Ud:4-4 Ud:4_4 Ud:5-5 Ud:4-4-4 l:6 l:8 l:10 l:12 l:4-4 l:4-4-4 l:4_4_4_4 ld:5 ld:6 ld:8 ld:10 ld:12 ld:5-5
  Ul:6 Ul:8 Ul:10 Ul:14 a:5 a:6 a:7 a:8 a:10 a:12 a:16 pw:7 pw:8 pw:10 pw:12 pw:16 any:8 any:12 any:16 hex:6 hex:8 hex:10 hex:12 HEX:6 HEX:8 b64:12`
const LONG_SECRETS =
  'a:20 a:24 a:32 a:64 ld:20 ld:32 l:20 Ud:20 Ud:32 Ul:24 hex:16 hex:32 hex:40 hex:64 HEX:32 b64:22 b64:43 d:16 d:20 pw:24 Ud:5-5-5-5'
const REFERENCES =
  'd:4 d:5 d:6 d:6 d:7 d:8 d:9 d:10 d:12 d:3-3 d:4-4 d:3-7-7 U:6 U:9 Ud:5 Ud:6 Ud:8 Ud:10 Ud:12 Ud:4-4 HEX:8 hex:7 hex:13'
const FILLERS = ['https://example.com/⟨@l:1⟩?⟨@l:2⟩=⟨@a:14⟩', 'https://example.com/⟨@d:6⟩', '⟨@a:64⟩', '(⟨@d:13⟩)']
const PLAIN_SPELLING = /([⟦⟪])@\w+:(\d[^⟧⟫~@]*)(~\w+)?(?=[⟧⟫])/g
const IN_LINK = /(?::\/\/|www\.)\S*$/

const spellingFrom = (list: string, random: Random): string => random.pick(list.split(/\s+/)).replaceAll('_', ' ')

/** Any sentence could hand over a value of any shape. */
function withOtherShapes(mail: Template, random: Random): Template {
  const swaps = new Map<string, string>()
  const swap = (text: string): string =>
    text.replace(PLAIN_SPELLING, (whole, mark, lengths, suffix = '', at) => {
      const key = whole.replace(/~.*/, '')
      const isLong = lengths.split(/\D/).reduce((sum: number, length: string) => sum + Number(length), 0) > 16
      if (mark === '⟪' && isLong) return whole
      const list = mark === '⟪' ? REFERENCES : isLong ? LONG_SECRETS : SHORT_SECRETS
      if (!swaps.has(key)) swaps.set(key, spellingFrom(list, random))
      const isInLink = IN_LINK.test(text.slice(Math.max(0, at - 200), at))
      const spelling = swaps.get(key) ?? ''
      const isSafe =
        !(isInLink && /pw|any| /.test(spelling)) && !(mail.body.startsWith('<') && spelling.startsWith('any'))
      return isSafe ? `${mark}@${spelling}${suffix || `~${key.replace(/\W/g, '')}`}` : whole
    })
  return {...mail, subject: swap(mail.subject), body: swap(mail.body)}
}

/** Wraps at spaces outside marked values. */
function wrapped(text: string, width: number): string {
  const guarded = text.replace(/[⟦⟪].*?[⟧⟫]/g, (value) => value.replaceAll(' ', '\0'))
  return guarded.replace(new RegExp(`(?=.{${width}})(.{20,${width}}) `, 'g'), '$1\n').replaceAll('\0', ' ')
}

function relaidOut(body: string, random: Random): string {
  const changes: [chance: number, change: (text: string) => string][] = [
    [0.12, (text) => text.replace(/\n+/g, '\n')],
    [0.08, (text) => text.replace(/\n+/g, '\n\n')],
    [0.04, (text) => text.replace(/(?<=[.:,!。])\n+(?!\S*[⟦⟪])/g, ' ')],
    [0.1, (text) => text.replace(/: ?(?=[⟦⟪])/g, random.pick([':\n', ':\n\n', ' ', ':', ' : ', '\n', ' - ']))],
    [0.06, (text) => text.replace(/:?\n+ *(?=⟦)/g, random.pick([': ', ' ', '\n', '.\n\n']))],
    [
      0.08,
      (text) =>
        text.replace(
          /(?<= )(?:⟦[^⟧]*⟧|⟪[^⟫]*⟫)(?=[\s.,]|$)/g,
          random.pick(['"$&"', "'$&'", '*$&*', '($&)', '[$&]', '«$&»']),
        ),
    ],
    [
      0.1,
      (text) =>
        text.replace(/^.{1,40}\n+(?=[^⟦⟪]{30})/, (line) => (/[,!]\n/.test(line) && !/[⟦⟪]/.test(line) ? '' : line)),
    ],
    [0.15, (text) => wrapped(text, random.int(60, 78))],
    [0.04, (text) => text.replace(/^/gm, '> ')],
  ]
  return changes.reduce((text, [chance, change]) => (happens(random, chance) ? change(text) : text), body)
}

/** Ends the mail soon after its last secret, so that the warnings are not what the model leans on. */
function cutShort(body: string): string {
  const end = body.indexOf('\n', body.lastIndexOf('⟧'))
  return body.includes('⟧') && end > 0 ? body.slice(0, end) : body
}

/** A line by itself, as in a summary or in markup. It must say enough to be labelled as it was in its mail. */
function oneLineOf(mail: Template, random: Random): Template {
  const isClear = (line: string): boolean =>
    /[⟦⟪]/.test(line) && !/^<|:\/\//.test(line) && line.includes('⟦') === speaksOfSecret(unmarked(line))
  const lines = mail.body.split('\n').filter(isClear)
  return lines.length > 0 ? {...mail, subject: '', body: random.pick(lines)} : mail
}

/** A few words that say nothing of secrets. People send many such mails, and the corpus has few. */
function scrap({others, oddWords}: Stock, random: Random): Template {
  const source = random.pick(others)
  const words = unmarked(source.body.replace(/[⟪⟨]@.*?[⟫⟩]|[⟨⟩<]/g, '')).match(/\S+\s*/g) ?? []
  const some = (most: number): string => {
    const first = random.int(0, words.length)
    const odd = [random.pick(oddWords), random.pick(oddWords), `⟪@${spellingFrom(REFERENCES, random)}⟫`, ...FILLERS]
    const parts = [
      words.slice(first, first + random.int(0, most)).join(''),
      happens(random, 0.6) ? `${random.pick(odd)} ` : '',
    ]
    return (happens(random, 0.5) ? parts : parts.reverse()).join('').trim()
  }
  const mail = {...source, subject: some(3).replace(/\s+|\S+:\/\/\S+/g, ' '), body: some(random.pick([1, 3, 8, 20]))}
  return speaksOfSecret(`${mail.subject}\n${mail.body}`) ? source : mail
}

/** Takes out some lines that hold no secret and lead up to none, and puts in one from an ordinary mail. */
function withOtherLines(body: string, {others}: Stock, random: Random): string {
  const lines = body.split(/(?<=\n)(?!\n)/)
  const isFree = (at: number): boolean => !`${lines[at]}${lines[at + 1]}${lines[at + 2]}`.includes('⟦')
  const foreign =
    random.pick(
      random
        .pick(others)
        .body.split('\n')
        .filter((line) => !/^<|^$/.test(line)),
    ) ?? ''
  const place = random.int(0, lines.length - 1)
  const changed = lines.map((line, at) => (isFree(at) && happens(random, 0.2) ? '' : line))
  if (isFree(place + 1) && foreign.length > 30) changed[place] = `${lines[place].trimEnd()}\n\n${foreign}\n\n`
  return changed.join('').replace(/^</, '')
}

function emphasised(body: string): string {
  const escaped = body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\n', '<br>')
  return `<div>${escaped.replace(/(?<=[\s>])(?:⟦[^⟧]*⟧|⟪[^⟫]*⟫)/g, '<b>$&</b>')}</div>`
}

/**
 * Swaps words in mid-sentence for values and names from elsewhere. The corpus has far fewer odd words than real mail,
 * and the model would otherwise take any of them for a secret.
 */
function withOddWords(text: string, {oddWords}: Stock, random: Random): string {
  const rate = random.pick([0.02, 0.05, 0.1])
  return text.replace(/(?<=\p{L}{2} )\p{L}{3,}(?= \p{L}{2}|[.,]\s)/gu, (word, at) => {
    if (!happens(random, rate) || speaksOfSecret(text.slice(Math.max(0, at - 70), at + 60))) return word
    return happens(random, 0.3) ? `⟪@${spellingFrom(REFERENCES, random)}~${at}⟫` : random.pick(oddWords)
  })
}

function speaksOfSecret(text: string): boolean {
  const passage = new Passage(text, new Budget())
  return (
    text.includes('⟦') ||
    passage.secretLabels.length > 0 ||
    passage.cuesOf('enter').length + passage.cuesOf('auth').length > 0
  )
}

export function stockOf(templates: Template[]): Stock {
  const others = templates.filter(({kind, body}) => kind === 'ordinary' && !body.startsWith('<'))
  const runs = others.flatMap(({body}) => unmarked(body).split(/\s+/))
  const isOdd = (run: string): boolean =>
    /^[!-~]{4,24}$/.test(run) && /[A-Za-z]/.test(run) && !/^\W?[A-Z]?[a-z'-]+\W*$|@|:\/\//.test(run)
  return {others, oddWords: [...new Set(runs.filter(isOdd))]}
}

export function vary(template: Template, stock: Stock, random: Random): Template {
  const {others} = stock
  if (template.kind === 'ordinary' && happens(random, 0.12)) return scrap(stock, random)
  const mail = happens(random, 0.45) ? withOtherShapes(template, random) : {...template}
  if (happens(random, 0.08))
    mail.subject = happens(random, 0.5) ? '' : (random.pick(others).subject.split(' ')[0] ?? '').replace(/[⟪⟫]/g, '')
  if (mail.body.startsWith('<')) return mail
  if (happens(random, 0.06)) return oneLineOf(mail, random)
  if (happens(random, 0.12)) mail.body = cutShort(mail.body)
  if (mail.kind !== 'secret' && happens(random, 0.35)) {
    mail.subject = withOddWords(mail.subject, stock, random)
    mail.body = withOddWords(mail.body, stock, random)
  }
  if (happens(random, 0.25)) mail.body = withOtherLines(mail.body, stock, random)
  mail.body = relaidOut(mail.body, random)
  const more = (count: number): string => Array.from({length: count}, () => random.pick(others).body).join('\n\n')
  if (happens(random, 0.08)) mail.body += `\n\n${more(random.int(1, 5))}`
  else if (mail.body.length > 150 && happens(random, 0.03)) {
    const cover = random.pick(others)
    const body = `${cover.body}\n\n${more(random.int(0, 4))}\n\n${mail.subject}\n\n${mail.body}`
    return {...mail, kind: mail.kind === 'secret' ? 'stray' : mail.kind, subject: cover.subject, body}
  }
  return happens(random, 0.06) ? {...mail, body: emphasised(mail.body)} : mail
}
