import {sha256} from '../common/canonical.js'
import {isRefusal} from '../common/refusal.js'
import {headerValue} from './address.js'
import {type Checker, createChecker} from './check.js'
import {hiddenPlace, isWithinLabel} from './labels.js'
import {type MailFile, readMailFiles, type Skipped} from './raw/files.js'
import {toCheckablePayload} from './raw/payload.js'
import {untranslatedLabels} from './raw/takeout.js'
import type {Header, MailField, ScrubSettings} from './types.js'
import {type Message, type MessageMeta, messageView} from './view.js'

export type PreviewRow = ShownRow | {file: string; verdict: 'withheld'; reason: string; message: null}

export interface ShownRow {
  file: string
  verdict: 'shown'
  reason: null
  message: Message
  /** Whether a secret was redacted, and the fields from which anything was removed. */
  removed: {secret: boolean; fields: MailField[]}
}

type PreviewSettings = ScrubSettings & {blocked_label: string}

/** What an agent would get of each saved mail. A file named as mail always has a row; `onOther` hears of the rest. */
export async function* previewFiles(
  paths: string[],
  settings: PreviewSettings,
  onOther: (skipped: Skipped) => void,
): AsyncGenerator<PreviewRow> {
  const checker = createChecker(settings)
  const unread: PreviewRow[] = []
  const onSkipped = (skipped: Skipped): void => {
    if (skipped.namedAsMail)
      unread.push(withheld(skipped.file, skipped.refusal.message.replace(skipped.file, 'the file')))
    else onOther(skipped)
  }
  for await (const saved of readMailFiles(paths, onSkipped)) {
    yield* unread.splice(0)
    const reason = hidingLabel(saved.labels ?? [], settings.blocked_label)
    yield reason ? withheld(saved.file, reason) : await previewMail(saved, checker)
  }
  yield* unread
}

function withheld(file: string, reason: string): PreviewRow {
  return {file, verdict: 'withheld', reason, message: null}
}

function hidingLabel(labels: string[], blockedLabel: string): string | undefined {
  if (labels.some((name) => isWithinLabel(name, blockedLabel))) return 'blocked label'
  return hiddenPlace(untranslatedLabels(labels).map((name) => name.toUpperCase()))
}

async function previewMail(saved: MailFile, checker: Checker): Promise<PreviewRow> {
  try {
    const payload = await toCheckablePayload(saved.raw)
    const checked = checker.check(payload)
    if (checked.verdict === 'withheld') return withheld(saved.file, checked.reason)
    const {mail} = checked
    // A saved file has no page in Gmail.
    const message = {...messageView(mail, metaOf(saved, payload.headers), {body: 'whole'}), gmail_url: ''}
    return {
      file: saved.file,
      verdict: 'shown',
      reason: null,
      message,
      removed: {secret: mail.hadSecret, fields: mail.altered},
    }
  } catch (error) {
    if (!isRefusal(error, 'TOO_LARGE')) return withheld(saved.file, 'could not be checked')
    return withheld(saved.file, error.message.includes('deep') ? 'too deep to check' : 'too large to check')
  }
}

function metaOf({file, labels = [], threadId, date}: MailFile, headers: Header[] = []): MessageMeta {
  const id = sha256(headerValue(headers, 'message-id') || file).slice(0, 16)
  const arrived = date ?? new Date(headerValue(headers, 'date'))
  return {id, thread_id: threadId ?? id, account: 'preview', date: arrived.toJSON() ?? '', labels, triage: null}
}
