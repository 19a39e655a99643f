import {diffWords} from 'diff'
import type {SendContent} from '../action.js'
import {formatAddress} from '../address.js'
import {present, shownBody} from './body.js'

const MAX_TEXT_CHANGES = 8
const MAX_EXCERPT = 120
/** Past this many changed words the text counts as rewritten, which also bounds the time that the diff takes. */
const MAX_EDITS = 200

/** What the owner should look at again, in plain words. */
export function describeChanges(before: SendContent, after: SendContent): string[] {
  const lists = (content: SendContent): Record<string, string[]> => ({
    To: content.to.map(formatAddress),
    Cc: content.cc.map(formatAddress),
    Bcc: content.bcc.map(formatAddress),
    'Reply-To': content.replyTo.map(formatAddress),
    Attachments: content.attachments.map(({filename}) => filename),
  })
  const old = lists(before)
  const changes = [
    ...replaced('From', formatAddress(before.from), formatAddress(after.from)),
    ...Object.entries(lists(after)).flatMap(([label, items]) => listChanges(label, old[label] ?? [], items)),
    ...replaced('Subject', before.subject, after.subject),
    ...swappedFiles(before, after),
    ...textChanges(shownBody(before.parts).text, shownBody(after.parts).text),
  ]
  return changes.length > 0 ? changes : ['The formatting, the headers or text that is not shown here changed.']
}

function replaced(label: string, before: string, after: string): string[] {
  return before === after ? [] : [`${label}: "${excerpt(before)}" → "${excerpt(after)}"`]
}

function listChanges(label: string, before: string[], after: string[]): string[] {
  const added = after.filter((item) => !before.includes(item)).join(', ')
  const removed = before.filter((item) => !after.includes(item)).join(', ')
  return present([added && `${label}: added ${added}`, removed && `${label}: removed ${removed}`])
}

function swappedFiles(before: SendContent, after: SendContent): string[] {
  const names = new Set(before.attachments.map(({filename}) => filename))
  const contents = new Set(before.attachments.map(({sha256}) => sha256))
  const swapped = after.attachments.filter(({filename, sha256}) => names.has(filename) && !contents.has(sha256))
  return swapped.map(({filename}) => `Attachments: ${filename} has different content`)
}

function textChanges(before: string, after: string): string[] {
  const edits: {removed: string; added: string}[] = []
  const pieces = diffWords(before, after, {maxEditLength: MAX_EDITS})
  pieces?.forEach(({added, removed, value}, index) => {
    if (!added && !removed) return
    if (!pieces[index - 1]?.removed) edits.push({removed: '', added: ''})
    Object.assign(edits.at(-1) ?? {}, added ? {added: value} : {removed: value})
  })
  if (!pieces || edits.length > MAX_TEXT_CHANGES) return ['Text: rewritten']
  return edits.flatMap(({removed, added}) => {
    if (removed && added) return replaced('Text', removed, added)
    return [`Text: ${added ? 'added' : 'removed'} "${excerpt(added || removed)}"`]
  })
}

function excerpt(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim()
  return line.length > MAX_EXCERPT ? `${line.slice(0, MAX_EXCERPT)}…` : line
}
