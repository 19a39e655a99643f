const COMMAND = /<<|<(\/?)([a-z\d-]{1,60})>|(?:\r?\n)+/gi
const UNSHOWN = /<(param|comment)>[^<]{0,1000}<\/\1>/gi
const WRITTEN_AS = new Map(Object.entries({lt: '<', nl: '\n', np: '\n'}))

/** The words of text/enriched (RFC 1896) and of text/richtext before it (RFC 1341), without their formatting. */
export function enrichedToText(source: string): string {
  let isFilled = true
  return source.replace(UNSHOWN, '').replace(COMMAND, (match, closes?: string, command?: string) => {
    if (match === '<<') return '<'
    const name = command?.toLowerCase()
    if (name === 'nofill') isFilled = Boolean(closes)
    if (name) return WRITTEN_AS.get(name) ?? ''
    // One line break is a space, and each further one is a break.
    return isFilled ? match.replace(/\r?\n/, '') || ' ' : match
  })
}
