import type {Span} from '../types.js'
import {type Line, splitLines} from './lines.js'

/** Longer lines are prose. The bound also keeps every pattern here cheap. */
const MAX_INTRODUCTION = 300
const HEADER_BLOCK_LINES = 12

const ADDRESS = /[\w.+-]@[\w-]/
const TIME = /\d[:h.]\d\d(?!\d)/
const DATE = /(?<!\d)(?:19|20|25)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d|\p{Nd}:\p{Nd}{2}/u
const ENDS_IN_COLON = /[:：]$/
const WROTE =
  /\b(?:wrote|writes|said|schrieb|schreef|skrev|skrifaði|kirjoitti|scritto|scris|escreveu|escriu|napsal|napisa|pisze|menulis|quoting)|écrit|escribió|írta|yazdı|napísal|viết|писа[лв]|пишет|έγραψε|כתב|كتب|نوشت|लिखा|เขียน|写道|寫道|書きました|のメール|작성/i
const RULE = /^[-_=─—]{8,}$/
const TITLED_RULE = /^[-_=]{2,} ?[^-_= ].*[-_=]{2}$/
const OTHER_MAIL =
  /original (?:message|appointment|e-?mail)|forwarded (?:message|by)|reply message|ursprüngliche nachricht|original-?nachricht|weitergeleitete[nr]? nachricht|message (?:d['’]origine|original|transféré|réexpédié)|mensaje (?:original|reenviado)|mensagem (?:original|encaminhada)|messaggio (?:originale|inoltrato)|(?:oorspronkelijk|doorgestuurd) bericht|(?:исходное|пересылаемое|пересланное) сообщение|元のメッセージ|転送(?:された)?メッセージ|原始[邮郵]件|[转轉][发寄]的?[邮郵]件|원본 메[시일]|전달된 메[시일]/i
const LABEL = /^\*{0,2}(\p{L}[\p{L}\p{M} .-]{0,24}?)\s?\*{0,2}[:：]/u
const FROM_LABEL =
  /^(?:from|von|de|da|van|från|fra|frá|od|lähettäjä|feladó|kimden|de la|dari|từ|от|от кого|від|από|מאת|من|از|จาก|प्रेषक|发件人|寄件者|寄件人|差出人|送信者|보낸 ?사람)$/i
const SUBJECT_LABEL =
  /^(?:subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|efni|aihe|temat|předmět|predmet|tárgy|konu|subiect|subjek|perihal|chủ đề|тема|θέμα|נושא|الموضوع|موضوع|เรื่อง|विषय|主题|主旨|主題|件名|제목)$/i

/** Where a text quotes or forwards other mail: whole lines, in order, never overlapping. */
export function findQuotes(text: string): Span[] {
  const lines = splitLines(text).filter((line) => line.text || line.depth > 0)
  const spans: Span[] = []
  let free = 0
  for (let at = 0; at < lines.length; at++) {
    const last = lineAt(lines, at).depth > 0 ? endOfMarkedBlock(lines, at) : endOfUnmarkedMail(lines, at)
    if (last === undefined) continue
    const first = Math.max(free, startOfIntroduction(lines, at))
    spans.push([lineAt(lines, first).start, lineAt(lines, last).end])
    at = last
    free = last + 1
  }
  return spans
}

function lineAt(lines: Line[], at: number): Line {
  return lines[at] ?? {start: 0, end: 0, depth: 0, text: ''}
}

/** A line's text if it could introduce a quote, else ''. */
function shortText(lines: Line[], at: number): string {
  const {text, depth} = lineAt(lines, at)
  return depth === 0 && text.length <= MAX_INTRODUCTION ? text : ''
}

function endOfMarkedBlock(lines: Line[], start: number): number | undefined {
  let last = start
  while (lineAt(lines, last + 1).depth > 0) last++
  // RFC 4155: a lone `>From ` is a mailbox's escape.
  const {text, start: from, end} = lineAt(lines, start)
  const isEscape = last === start && text.startsWith('From ') && end - from <= text.length + 1
  return isEscape ? undefined : last
}

/** Mail that is quoted without `>` has no visible end, so it runs to the end of the text. */
function endOfUnmarkedMail(lines: Line[], at: number): number | undefined {
  if (at + 1 === lines.length || lineAt(lines, at + 1).depth > 0) return undefined
  const text = shortText(lines, at)
  const isDatedAttribution = isAttribution(text) && WROTE.test(text) && TIME.test(text) && DATE.test(text)
  return isSeparator(text) || isDatedAttribution || startsHeaderBlock(lines, at) || startsNotesHeader(lines, at)
    ? lines.length - 1
    : undefined
}

function isSeparator(text: string): boolean {
  if (TITLED_RULE.test(text)) return OTHER_MAIL.test(text) && !/\bend\b/i.test(text)
  return (
    text.length < 45 &&
    ENDS_IN_COLON.test(text) &&
    /^(?:begin|anfang|début|inicio|início|inizio)/i.test(text) &&
    OTHER_MAIL.test(text)
  )
}

/** A sender, a date and a subject as `Label: value` lines. An itinerary's From and To have no subject or address. */
function startsHeaderBlock(lines: Line[], at: number): boolean {
  const first = shortText(lines, at)
  const label = LABEL.exec(first)?.[1]
  if (!label || !(FROM_LABEL.test(label) || ADDRESS.test(first))) return false
  const fields = lines.slice(at + 1, at + HEADER_BLOCK_LINES).filter(({text}) => LABEL.test(text))
  // A table puts each value on a line of its own.
  const next = ENDS_IN_COLON.test(first) ? at + 2 : at + 1
  if (fields.length < 2 || !LABEL.test(lineAt(lines, next).text)) return false
  if (FROM_LABEL.test(label) && fields.some(({text}) => SUBJECT_LABEL.test(LABEL.exec(text)?.[1] ?? ''))) return true
  // In any other language: a rule, then the sender's address, then a date with its time.
  const second = shortText(lines, at + 1)
  return fields.length >= 3 && isRule(shortText(lines, at - 1)) && DATE.test(second) && TIME.test(second)
}

/** Notes gives the sender and the time without labels, above To, cc and Subject. */
function startsNotesHeader(lines: Line[], at: number): boolean {
  const to = [1, 2].find((ahead) => /^To:/.test(lineAt(lines, at + ahead).text))
  if (!to || !/^cc:/.test(lineAt(lines, at + to + 1).text)) return false
  const dated = shortText(lines, at + to - 1)
  return DATE.test(dated) && TIME.test(dated) && (to === 1 || !/[.!?]$/.test(lineAt(lines, at).text))
}

function isRule(text: string): boolean {
  return RULE.test(text) || TITLED_RULE.test(text)
}

/** In any language, an attribution ends in a colon and gives an address or a date with its time. */
function isAttribution(text: string): boolean {
  if (!ENDS_IN_COLON.test(text)) return false
  return WROTE.test(text) || ADDRESS.test(text) || (DATE.test(text) && TIME.test(text))
}

function startOfIntroduction(lines: Line[], at: number): number {
  const previous = shortText(lines, at - 1)
  if (lineAt(lines, at).depth === 0) return isRule(previous) ? at - 1 : at
  const before = shortText(lines, at - 2)
  const adjoins = lineAt(lines, at - 2).end + 1 === lineAt(lines, at - 1).start
  const isWrapped = adjoins && DATE.test(before) && TIME.test(before) && !DATE.test(previous)
  if (isWrapped && previous && isAttribution(`${before} ${previous}`)) return at - 2
  return isAttribution(previous) || isSeparator(previous) ? at - 1 : at
}
