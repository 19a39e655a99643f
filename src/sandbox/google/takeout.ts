import {isLabelName, isSystemLabel} from './labels.js'

/** The last two are states that Takeout writes as labels, but that the API does not have. */
const columns = ['INBOX', 'SENT', 'DRAFT', 'TRASH', 'UNREAD', undefined, undefined]

/** Takeout names system labels in the account's language. */
const languages = [
  ['inbox', 'sent', 'drafts', 'trash', 'unread', 'opened', 'archived'],
  ['inbox', 'sent', 'drafts', 'bin', 'unread', 'opened', 'archived'],
  ['posteingang', 'gesendet', 'entwürfe', 'papierkorb', 'ungelesen', 'geöffnet', 'archiviert'],
  ['boîte de réception', 'messages envoyés', 'brouillons', 'corbeille', 'non lus', 'ouvert', 'archivé'],
  ['recibidos', 'enviados', 'borradores', 'papelera', 'no leídos', 'abierto', 'archivado'],
]

/** One mail's Takeout labels as Gmail's system ids and the owner's label names. */
export function gmailLabels(names: string[]): string[] {
  const words = languageOf(names.map((name) => name.toLowerCase()))
  return names.flatMap((name) => {
    const column = words.indexOf(name.toLowerCase())
    return (column < 0 ? otherLabel(name) : columns[column]) ?? []
  })
}

function languageOf(names: string[]): string[] {
  const hits = (words: string[]): number => names.filter((name) => words.includes(name)).length
  return languages.reduce((best, words) => (hits(words) > hits(best) ? words : best))
}

function otherLabel(name: string): string | undefined {
  const id = name.toUpperCase().replace(/^CATEGORY /, 'CATEGORY_')
  if (isSystemLabel(id)) return id
  return isLabelName(name) && !id.startsWith('CATEGORY_') ? name : undefined
}
