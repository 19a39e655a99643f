import {basename} from 'node:path'
import {Flags, type Interfaces} from '@oclif/core'
import {readBounded, readText} from '../../client/local-file.js'
import type {DraftFields} from '../../client/wire/areas/acting.js'
import {Refusal} from '../../common/refusal.js'

const MAX_ATTACHMENT_MB = 25
const repeatable = {multiple: true, multipleNonGreedy: true} as const

export const draftFlags = {
  to: Flags.string({summary: 'A recipient. "" removes them all.', helpValue: 'ADDRESS', ...repeatable}),
  cc: Flags.string({summary: 'A recipient in copy.', helpValue: 'ADDRESS', ...repeatable}),
  bcc: Flags.string({summary: 'A hidden recipient.', helpValue: 'ADDRESS', ...repeatable}),
  from: Flags.string({summary: "One of the account's verified addresses.", helpValue: 'ADDRESS'}),
  subject: Flags.string({summary: 'The subject.', helpValue: 'TEXT'}),
  body: Flags.string({summary: 'Text or Markdown.', helpValue: 'TEXT', exclusive: ['body-file']}),
  'body-file': Flags.string({summary: 'Read the body from a file, or from standard input with -.', helpValue: 'FILE'}),
  format: Flags.option({summary: 'How to read the body.', options: ['auto', 'text', 'markdown'] as const})(),
  'reply-to': Flags.string({summary: 'Answer this message.', helpValue: 'ID'}),
  'reply-all': Flags.boolean({summary: 'Answer everyone.', allowNo: true}),
  quote: Flags.boolean({summary: 'Quote the answered message.', allowNo: true}),
  forward: Flags.string({summary: 'Forward this message.', helpValue: 'ID'}),
  'source-account': Flags.string({summary: "That message's account, if it is another.", helpValue: 'ADDRESS'}),
  attach: Flags.string({summary: 'Attach a local file. "" removes all files.', helpValue: 'FILE', ...repeatable}),
  'attach-part': Flags.string({summary: "Attach a mail's attachment.", helpValue: 'ID:PART', ...repeatable}),
}

type DraftFlags = Interfaces.InferredFlags<typeof draftFlags>
type Attachment = NonNullable<DraftFields['attachments']>[number]

/** Only the flags that were given, so that a revision changes nothing else. */
export async function draftFields(flags: DraftFlags): Promise<DraftFields> {
  const {from, subject, format, quote, forward, 'body-file': bodyFile} = flags
  return {
    to: flags.to?.filter(Boolean),
    cc: flags.cc?.filter(Boolean),
    bcc: flags.bcc?.filter(Boolean),
    from,
    subject,
    body: bodyFile === undefined ? flags.body : await readText(bodyFile),
    format,
    reply_to: flags['reply-to'],
    reply_all: flags['reply-all'],
    quote,
    forward,
    source_account: flags['source-account'],
    attachments: await attachments(flags),
  }
}

async function attachments(flags: DraftFlags): Promise<Attachment[] | undefined> {
  const {attach, 'attach-part': parts, 'source-account': account} = flags
  if (!attach && !parts) return undefined
  const files = (attach ?? []).filter(Boolean).map(async (path) => ({
    filename: basename(path),
    content_base64: (await readBounded(path, MAX_ATTACHMENT_MB)).toString('base64'),
  }))
  return [...(await Promise.all(files)), ...(parts ?? []).map((handle) => ({...mailPart(handle), account}))]
}

function mailPart(handle: string): {message_id: string; part: string} {
  const [message_id, part] = handle.split(':')
  if (message_id && part) return {message_id, part}
  throw new Refusal('BAD_REQUEST', '--attach-part takes a message id and a part', 'Write it like 18c2f0a1b2c3d4e5:1.')
}
