const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu

/** Makes any text safe for a terminal. Control and direction characters show as a mark, so that nothing hides. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\uFFFD')
}

export function printableLine(text: string): string {
  return printable(text).replace(/[\n\t]+/g, ' ')
}

/** JSON leaves C1 controls and direction marks as they are, and a terminal would obey them. */
export function terminalSafeJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value, null, 2).replace(UNPRINTABLE, escaped)
}
