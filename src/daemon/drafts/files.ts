// A draft's attachments: uploaded by the agent, or taken from mail that it may read.
import type {DraftFields} from '../../client/wire/areas/acting.js'
import {Refusal} from '../../common/refusal.js'
import {checkFileBytes, type OutgoingFile} from '../../mail/compose/mime.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import type {Urgency} from '../gmail/quota.js'
import {findAttachment} from '../mailbox/attachments.js'
import type {Source} from './rows.js'
import {readSource, referencedFile} from './sources.js'

export interface Files {
  files: OutgoingFile[]
  uploaded: boolean[]
  sources: Source[]
}

export async function gatherFiles(
  daemon: Daemon,
  account: Account,
  wanted: NonNullable<DraftFields['attachments']>,
  urgency: Urgency,
): Promise<Files> {
  const found: Files = {files: [], uploaded: wanted.map((entry) => 'content_base64' in entry), sources: []}
  for (const entry of wanted) {
    if ('content_base64' in entry) {
      found.files.push({filename: entry.filename, content: decodeBase64(entry.content_base64, entry.filename)})
      continue
    }
    const {email} = entry.account ? daemon.accounts.get(entry.account) : account
    const source: Source = {account: email, id: entry.message_id, role: 'attachment', part: entry.part}
    const mail = await readSource(daemon, source, urgency)
    checkFileBytes(found.files.reduce((sum, {content}) => sum + content.length, findAttachment(mail, entry.part).size))
    found.files.push(await referencedFile(daemon, mail, entry.part, urgency))
    found.sources.push(source)
  }
  return found
}

/** Buffer.from skips what it cannot read, which would attach a damaged file without a word. */
function decodeBase64(encoded: string, filename: string): Buffer {
  const compact = encoded.replace(/\s+/g, '')
  const bytes = Buffer.from(compact, 'base64')
  const length = compact.length - (compact.endsWith('==') ? 2 : Number(compact.endsWith('=')))
  if (!/[^\w+/=-]/.test(compact) && length % 4 !== 1 && bytes.length === Math.floor(length * 0.75)) return bytes
  throw new Refusal(
    'BAD_REQUEST',
    `the content of ${filename} is not base64`,
    'Send the bare base64 of the file, with no `data:` prefix.',
  )
}
