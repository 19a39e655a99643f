// A person's details from the signature under their own words. Quoted mail is someone else's and is never read.
import type {ScrubbedMail} from '../types.js'
import type {Contact} from './facts.js'
import {bare, displayName, fold, lazy, MAX_TEXT, mentions, normalize, ownText, phrases, tidy} from './text.js'

const MAX_LINES = 12
const MAX_LINE = 120
/** Written before a name by someone who signs for their firm. */
const ON_BEHALF = /^(?:i\. ?[AV]\.|ppa\.|p\.p\.|p\/o) /

const words = lazy(() => ({
  closing: phrases(
    'regards|best|thanks|thank you|cheers|sincerely|yours|warmly|wishes|grüße*|grüsse*|gruß|gruss|mfg|cordialement|salutations|' +
      'bien à vous|saludo*|atentamente|saluti|cumprimentos|atenciosamente|abraço*|groet*|hälsningar|hilsen|terveisin|' +
      'pozdrawiam|poważaniem|pozdravem|уважением|よろしくお願い*|此致',
  ),
  title: phrases(
    'ceo|cto|cfo|coo|cmo|vp|svp|president*|founder|co-founder|owner|partner|director*|manager*|head|lead|chief|officer|engineer|' +
      'developer|designer|architect|analyst|consultant*|specialist|coordinator|assistant*|associate|executive|counsel|attorney|' +
      'solicitor|accountant|advis*|professor*|lecturer|researcher|scientist|editor|producer|recruiter|representative|agent|' +
      'administrator|supervisor|secretary|trader|broker|teacher|nurse|physician|technician|principal|planner|' +
      'geschäftsführer*|inhaber*|leiter*|leitung|projektleiter*|vertriebsleiter*|abteilungsleiter*|teamleiter*|berater*|' +
      'steuerberater*|referent*|sachbearbeiter*|rechtsanw*|ingenieur*|entwickler*|directeur|directrice|responsable|gérant*|' +
      'chef*|chargé*|avocat*|conseill*|gerente|jefe|jefa|ingenier*|abogad*|analista|diretor*|coordenador*|engenheir*|' +
      'direttore|direttrice|responsabile|ingegnere|avvocato|consulente|eigenaar|adviseur|projectleider|vd|kierownik|dyrektor|' +
      'директор|менеджер|руководитель|инженер|部長|課長|取締役|主任|マネージャー|经理|总监|工程师|팀장|과장|대표',
  ),
  company: phrases(
    'inc|llc|llp|ltd|limited|corp|corporation|company|co.|plc|pty|gmbh|mbh|ag|kg|ug|e.v.|sarl|sas|s.a.|s.l.|s.r.l.|srl|s.p.a.|' +
      'ltda|b.v.|bv|n.v.|ab|a/s|aps|oy|sp. z o.o.|s.r.o.|group|partners|associates|university|universit*|institut*|college|' +
      'hospital|foundation|bank|labs|studio*|agency|technologies|ооо|株式会社|有限会社|有限公司|주식회사',
  ),
  footer: phrases(
    'sent from|get outlook|von meinem|envoyé de|enviado d*|confidential*|intended recipient|unsubscribe|disclaimer|' +
      'registered in|registered office|amtsgericht|handelsregister|sitz der|p.s|ps:',
  ),
  mobile: phrases('m|c|mob|mobil*|cell*|handy|portable|port|móvil|cel|telemóvel|gsm|whatsapp|моб|携帯|手机|휴대*'),
  phone: phrases('t|p|o|d|w|ph|tel*|phone|office|direct|work|fon|büro|durchwahl|fixe|tfno|tlf|тел*|電話|电话|전화'),
  other: phrases(
    'f|fax|telefax|facsimile|факс|传真|vat|ust*|iban|hrb|siret|siren|kvk|abn|cif|nif|cnpj|iva|reg|id|box|licen*|zip',
  ),
}))

export function readSignature(mail: ScrubbedMail): Contact | undefined {
  const email = mail.envelope.sender
  // An address that the scrubber changed is not served by another road.
  if (!email || !mail.from.toLowerCase().includes(email)) return undefined
  const header = givenNameFirst(displayName(mail.from))
  const lines = normalize(ownText(mail).slice(-MAX_TEXT))
    .split('\n')
    .map((line) => line.replace(/[*_]/g, '').trim().replace(ON_BEHALF, ''))
    .filter(Boolean)
  const block = signatureBlock(lines.slice(-60), header ?? email.split('@')[0] ?? '')
  const [written, ...cells] = block
    .flatMap((line) => line.split(/ [|•·–—/-] |[|•·\t]/))
    .map((cell) => cell.trim().replace(/,$/, ''))
    .filter(Boolean)
  const [signed = '', ...after] = written?.split(', ') ?? []
  const name = isName(signed) && (!header || signed.split(' ').length >= header.split(' ').length) ? signed : header
  const details = [after.join(', '), ...cells].filter(isDetail)
  return {email, name: tidy(name), ...roleOf(details, email), ...phonesOf(block)}
}

function givenNameFirst(name: string | null): string | null {
  return name?.replace(/^([^\s,]+), ([^\s,]{2,}(?: \p{Lu}\.?)?)$/u, '$2 $1') ?? null
}

/** The lines from the sender's name on, or from the name under a closing. Any other block may be someone else's. */
function signatureBlock(lines: string[], sender: string): string[] {
  const parts = fold(sender)
    .split(/[^\p{L}]+/u)
    .filter((part) => part.length > 1)
  const namesSender = (line: string): boolean => {
    const lead =
      line
        .replace(/^[-–— ]+/, '')
        .split(/[,|•·\t(]| [–—/-] /, 1)[0]
        ?.trim() ?? ''
    const used = fold(lead).split(/[^\p{L}]+/u)
    return isName(lead) && !mentions(fold(lead), words().company) && parts.some((part) => used.includes(part))
  }
  const candidates = lines.flatMap((line, at) => (at > 0 && namesSender(line) ? [at] : []))
  const opened = lines.findLastIndex(
    (line, at) => isOpener(line) && isName(lines[at + 1]?.split(/[,|]/, 1)[0]?.trim() ?? ''),
  )
  const first = candidates.find((at) => at > opened) ?? (opened >= 0 ? opened + 1 : undefined)
  if (first === undefined) return []
  // People sign with their first name above the full block.
  const start =
    candidates.find((at) => at > first && at <= first + 2 && !namesCompany(lines[at], lines[first])) ?? first
  const block = lines.slice(start, start + MAX_LINES)
  const end = block.findIndex((line) => line.length > MAX_LINE || mentions(fold(line), words().footer))
  const above = lines[start - 1] ?? ''
  const japanese = /株式会社|有限/.test(above + (lines[start - 2] ?? ''))
    ? lines.slice(Math.max(start - 2, 0), start)
    : []
  return [...(end < 0 ? block : block.slice(0, end)), ...japanese].map((line) => line.replace(/^[-–— ]+/, ''))
}

/** A firm named after its owner follows a full name; a full name follows only a shorter one. */
function namesCompany(line = '', name = ''): boolean {
  return name.split(' ').length > 1 && bare(line) !== bare(name)
}

function isOpener(line: string): boolean {
  return /^[-–—=]{2,}$/.test(line) || (line.length < 40 && mentions(fold(line), words().closing))
}

function isName(text: string): boolean {
  const parts = text.split(' ')
  const capital = (part: string): boolean => /^[\p{Lu}\p{Lo}][\p{L}\p{M}'.-]*$/u.test(part)
  const particle = (part: string): boolean => /^(van|von|de[rnl]?|d[aio]s?|du|la|le|bin|al|ten|y)$/.test(part)
  return (
    text.length <= 50 && parts.length <= 5 && parts.every((part) => capital(part) || particle(part)) && !isOpener(text)
  )
}

/** Could be a title or a company: short, and no address, link or sentence. */
function isDetail(cell: string): boolean {
  const other = /\d{2}|^\d+ |@|:|www\.|\.[a-z]{2,}(\/|$)|[?!]$|\[|^\(?(she|he|they)\//
  return (
    /\p{L}{2}/u.test(cell) &&
    cell.split(' ').length <= 9 &&
    !other.test(cell.replace(' @ ', ' at ')) &&
    !/^(ph\.?d|m\.?d|mba|cpa|esq|jr|sr|llc|inc|ltd)\.?$/i.test(cell)
  )
}

function roleOf(details: string[], email: string): Pick<Contact, 'title' | 'company'> {
  const hosts = email
    .slice(email.indexOf('@') + 1)
    .split('.')
    .slice(0, -1)
    .map(bare)
    .filter((host) => host.length > 3)
  const isTitle = (cell: string): boolean => mentions(fold(cell), words().title)
  const isCompany = (cell: string): boolean =>
    mentions(fold(cell), words().company) ||
    hosts.some((host) => bare(cell).startsWith(host) || host.startsWith(bare(cell)))
  const cells = details.slice(0, 5).flatMap((cell) => {
    const [, role = '', link, firm = ''] = /^(.+?)(, | at | @ | bei | chez )(.+)$/.exec(cell) ?? []
    const split = link === ', ' ? isCompany(firm) && firm.length > 5 : Boolean(link)
    return split && (isTitle(role) || link === ', ') && !isCompany(role) ? [role, firm] : [cell]
  })
  const firm = cells.find((cell) => isCompany(cell) && !isTitle(cell)) ?? cells.slice(1).find(isCompany)
  const title =
    cells.find((cell) => cell !== firm && isTitle(cell)) ?? (firm && cells[1] === firm ? cells[0] : undefined)
  const next = title ? cells[cells.indexOf(title) + 1] : undefined
  return {title: tidy(title), company: tidy(firm ?? (next && isName(next.replace(' & ', ' ')) ? next : null))}
}

const PHONE = /(?<![\w/=.-])(?:\(?\+ ?)?\(?\d[\d ()./-]{5,22}\d(?: ?(?:x|ext\.?) ?\d{1,5})?(?![\w@])/g

function phonesOf(block: string[]): Pick<Contact, 'phone' | 'mobile'> {
  const numbers = block.flatMap((line) =>
    Array.from(line.matchAll(PHONE), ({0: number, index}) => {
      const before =
        fold(line.slice(0, index))
          .split(/[|•·\d]/)
          .at(-1) ?? ''
      const after = /^ ?(?:\((\p{L}+)\)|(\p{L}+)$)/u.exec(fold(line.slice(index + number.length)))?.[0] ?? ''
      return {number, kind: phoneKind(number, `${before} ${after}`)}
    }),
  )
  const mobile = numbers.find(({kind}) => kind === 'mobile')?.number ?? null
  return {phone: numbers.find(({kind}) => kind === 'phone')?.number ?? mobile, mobile}
}

function phoneKind(number: string, label: string): 'phone' | 'mobile' | undefined {
  const digits = number.replace(/\D/g, '').length
  const date = /^(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})/.test(number)
  const phoneAndFax = /(tel|phone)\W*fax/.test(label)
  if (digits < 7 || digits > 18 || date || (mentions(label, words().other) && !phoneAndFax)) return undefined
  if (mentions(label, words().mobile)) return 'mobile'
  const unlabelled = number.includes('+') || (digits >= 8 && !/\p{L}/u.test(label) && !/^\d{5}-\d{3,4}$/.test(number))
  return mentions(label, words().phone) || unlabelled ? 'phone' : undefined
}
