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

/** One mail's Takeout labels, with Gmail's ids for the system labels that it translates. */
export function untranslatedLabels(names: string[]): string[] {
  const words = languageOf(names.map((name) => name.toLowerCase()))
  return names.flatMap((name) => {
    const column = words.indexOf(name.toLowerCase())
    return (column < 0 ? name : columns[column]) ?? []
  })
}

function languageOf(names: string[]): string[] {
  const hits = (words: string[]): number => names.filter((name) => words.includes(name)).length
  return languages.reduce((best, words) => (hits(words) > hits(best) ? words : best))
}
