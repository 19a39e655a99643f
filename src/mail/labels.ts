// Which labels hide a mail, for the daemon and for a preview alike.
const HIDDEN_PLACES = ['spam', 'trash', 'draft', 'chat'] as const

export type HiddenPlace = (typeof HIDDEN_PLACES)[number]

/** Gmail's ids for these places are their names in capitals. */
export function hiddenPlace(labelIds: string[]): HiddenPlace | undefined {
  return HIDDEN_PLACES.find((place) => labelIds.includes(place.toUpperCase()))
}

/** Gmail's search treats these spellings as one label. */
function spelling(name: string): string {
  return name.toLowerCase().replace(/[\s/-]/g, '-')
}

/** Whether a label is `root`, a look-alike of it, or nested under it. */
export function isWithinLabel(name: string, root: string): boolean {
  return spelling(name) === spelling(root) || name.toLowerCase().startsWith(`${root.toLowerCase()}/`)
}
