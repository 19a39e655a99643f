import {getDomain} from 'tldts'
import type {SendAttachment, SendContent} from '../action.js'
import {formatAddress} from '../address.js'
import {recipientsOf, sameAddress} from '../compose/recipients.js'
import type {Address} from '../types.js'
import {present, section, shownBody} from './body.js'
import type {CardText} from './build.js'
import type {Link} from './html.js'

const THREADING = new Set(['references'])

export function sendCard(content: SendContent): CardText {
  const body = shownBody(content.parts)
  const extra = (content.headers ?? []).filter(({name}) => !THREADING.has(name))
  const files = content.attachments.flatMap(({filename, text}) =>
    text ? [section(`attachment ${filename}`, text)] : [],
  )
  const unshown = content.attachments.filter(({text, size}) => text === undefined && size > 0)
  return {
    title: content.inReplyTo ? 'Send this reply?' : 'Send this mail?',
    summary: `Send "${content.subject || '(no subject)'}" to ${fewAddresses(recipientsOf(content))}`,
    fields: [
      ...addressFields(content),
      {label: 'Subject', value: content.subject || '(no subject)'},
      ...extra.map(({name, value}) => ({label: 'Header', value: `${name}: ${value}`})),
      ...content.attachments.map((file) => ({label: 'Attachment', value: describeFile(file)})),
      ...[...new Set(body.links.map(({target}) => target))].map((value) => ({label: 'Link', value})),
    ],
    warnings: present([
      ...body.warnings,
      ...new Set(body.links.map(disguise)),
      extra.some(({name}) => name.startsWith('resent-')) && 'Resent headers can send this mail to more people.',
      unshown.length > 0 &&
        `The content of ${unshown.map(nameOf).join(', ')} is not shown here. Open the draft in Gmail to see it.`,
    ]),
    body: [body.text, ...files].join('\n\n'),
    approveLabel: 'Send',
    rejectLabel: 'Discard',
  }
}

function addressFields({account, from, to, cc, bcc, replyTo}: SendContent): CardText['fields'] {
  const lists = Object.entries({From: [from], To: to, Cc: cc, Bcc: bcc, 'Reply-To': replyTo})
  return [
    ...(sameAddress(account, from.address) ? [] : [{label: 'Account', value: account}]),
    ...lists
      .filter(([, people]) => people.length > 0)
      .map(([label, people]) => ({label, value: people.map(formatAddress).join(', ')})),
  ]
}

function fewAddresses(people: Address[]): string {
  const named = people.slice(0, 2).map(({address}) => address)
  return people.length > 2 ? `${named.join(', ')} and ${people.length - 2} more` : named.join(' and ') || 'nobody'
}

function nameOf({filename}: SendAttachment): string {
  return filename || 'an unnamed part'
}

function describeFile(file: SendAttachment): string {
  return `${nameOf(file)} (${file.mimeType}, ${describeSize(file.size)})`
}

function describeSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`
}

/** Warns of a link whose text names one site and whose target is another. */
function disguise({text, target}: Link): string | undefined {
  const siteOf = (url: string): string | null => getDomain(url, {allowPrivateDomains: true})
  const claimed = /^\S+\.\S+$/.test(text.trim().slice(0, 200)) ? siteOf(text.trim()) : null
  const host = URL.canParse(target) ? new URL(target).hostname : ''
  if (!claimed || !host || claimed === siteOf(host)) return undefined
  return `A link reads "${text.trim()}" but goes to ${host}.`
}
