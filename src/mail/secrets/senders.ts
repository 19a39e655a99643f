/** Whether `text` fits a glob whose only wildcard is `*`. Taking each piece at its first place needs no backtracking. */
function fitsGlob(glob: string, text: string): boolean {
  const [first = '', ...pieces] = glob.split('*')
  const last = pieces.pop()
  if (last === undefined) return text === glob
  if (!text.startsWith(first)) return false
  let at = first.length
  for (const piece of pieces) {
    const found = text.indexOf(piece, at)
    if (found < 0) return false
    at = found + piece.length
  }
  return text.length - last.length >= at && text.endsWith(last)
}

function matches(entry: string, address: string): boolean {
  if (entry.includes('@')) return fitsGlob(entry, address) || fitsGlob(entry, address.replace(/\+[^@+]*@/, '@'))
  const domain = address.slice(address.lastIndexOf('@') + 1)
  return fitsGlob(entry, domain) || fitsGlob(`*.${entry}`, domain)
}

/** Entries are addresses (with any `+tag`), domains (with their subdomains), or globs of either. Case is ignored. */
export function senderMatcher(entries: string[]): (address: string) => boolean {
  const tidy = (text: string): string => text.trim().toLowerCase().replace(/\.$/, '')
  const tidied = entries.map((entry) => tidy(entry).replace(/^[@.]/, '')).filter(Boolean)
  return (address) => {
    const sender = tidy(address)
    return sender !== '' && tidied.some((entry) => matches(entry, sender))
  }
}
