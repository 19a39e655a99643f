// An approval as chat messages. It draws only `shown`, which holds no redacted value.
import {actionDigest, type Card} from '../../mail/action.js'
import {buildCard} from '../../mail/card/build.js'
import type {Approval} from '../approvals/types.js'
import {type Button, type Line, type Page, paginate, shortened} from './page.js'
import {outcomeOf, when} from './wording.js'

export const MAX_PARTS = 25
const MAX_PREVIEW = 200
const MAX_FOOTER = 350

interface Content {
  card?: Card
  parts: Line[][]
  /** Why it cannot be approved here. */
  obstacle?: string
}

/** What needs care comes last, where the buttons are. */
function linesOf(card: Card): Line[] {
  return [
    ...card.fields.map(({label, value}) => ({label, text: value})),
    card.body.trim() ? {text: card.body} : {label: 'Text', text: '(none)'},
    ...card.changes.map((text) => ({label: 'Changed', text})),
    ...card.warnings.map((text) => ({label: 'WARNING', text})),
  ]
}

function contentOf({shown, notes, summary}: Approval, room: number, refused: boolean): Content {
  if (!shown)
    return {parts: [[{label: 'Request', text: shortened(summary, MAX_PREVIEW)}]], obstacle: 'Its text is gone.'}
  const card = buildCard(shown, notes)
  if (refused) return {card, parts: [[]], obstacle: 'This chat would not take its text.'}
  const parts = paginate(linesOf(card), room)
  if (parts.length > MAX_PARTS)
    return {card, parts: parts.slice(0, 1), obstacle: 'It is too long to show here in full.'}
  return {card, parts, obstacle: notes.terminalOnly ? 'It carries a value that is redacted here.' : undefined}
}

function buttonsOf(approval: Approval, {card, obstacle}: Content): Button[] {
  const {id, version, status, shown, canUndo, canAskAgain} = approval
  if (canUndo) return [{label: 'Undo', action: {verb: 'undo', approval: id}}]
  if (canAskAgain) return [{label: 'Ask again', action: {verb: 'ask again', approval: id}}]
  if (status !== 'pending') return []
  const reject: Button = {label: card?.rejectLabel ?? 'Reject', action: {verb: 'reject', approval: id}}
  if (!card || !shown || obstacle) return [reject]
  const label = version > 1 ? `${card.approveLabel} version ${version}` : card.approveLabel
  return [{label, action: {verb: 'approve', approval: id, digest: actionDigest(shown)}}, reject]
}

function statusOf(approval: Approval, {obstacle}: Content): string {
  if (approval.status !== 'pending') return outcomeOf(approval).detail
  const next = obstacle
    ? `${obstacle} To approve it, run in a terminal: postmaster approve ${approval.id}`
    : `Approval ${approval.id}.`
  return `Open until ${when(approval.expiresAt)}. ${next}`
}

/** Each part of a long card names its version. The status is on the first and the last, so an outcome costs two edits. */
export function cardPages(approval: Approval, room: number, refused: boolean = false): Page[] {
  const content = contentOf(approval, room, refused)
  const {card, parts} = content
  const title = approval.status === 'pending' ? (card?.title ?? 'Approve this?') : outcomeOf(approval).heading
  return parts.map((lines, index) => {
    const place = `version ${approval.version}, part ${index + 1} of ${parts.length}`
    const heading = parts.length === 1 ? title : `${index === 0 ? title : 'Continued'} (${place})`
    const preview = index === 0 && !refused ? shortened(approval.summary, MAX_PREVIEW) : undefined
    if (index < parts.length - 1) return {heading, preview, lines, footer: 'It continues in the replies to part 1.'}
    const url = approval.status === 'rejected' || approval.status === 'done' ? undefined : card?.gmailUrl
    return {
      heading,
      preview,
      lines,
      footer: shortened(statusOf(approval, content), MAX_FOOTER),
      link: url ? {label: 'Open in Gmail', url} : undefined,
      buttons: buttonsOf(approval, content),
    }
  })
}
