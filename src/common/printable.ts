const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu

/** Makes any text safe for a terminal. Control and direction characters show as a mark, so that nothing hides. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\uFFFD')
}

export function printableLine(text: string): string {
  return printable(text).replace(/[\n\t]+/g, ' ')
}
