// One chat message, as both channels draw it.

/** What a button does. It stays in the daemon; the channel gets only a token for it. */
export type Action =
  | {verb: 'approve'; approval: string; digest: string}
  | {verb: 'reject' | 'ask again' | 'undo'; approval: string}
  | {verb: 'pause' | 'resume' | 'confirm'}

export interface Button {
  label: string
  action: Action
}

/** `text` may come from a mail or the agent, so a channel shows it literally. Without a label it is a quotation. */
export interface Line {
  label?: string
  text: string
}

/** Only `lines` and `preview` may hold text that Postmaster did not write. */
export interface Page {
  heading: string
  /** For the notification. */
  preview?: string
  lines: Line[]
  footer?: string
  link?: {label: string; url: string}
  buttons?: Button[]
}

export interface Drawing extends Omit<Page, 'buttons'> {
  buttons: {label: string; token: string; tone?: 'primary' | 'danger'}[]
}

/** Slack's limit for a text, which also fits in one Telegram message. */
const MAX_TEXT = 3000
/** A line takes two of the 100 entities that Telegram honours in a message. */
const MAX_LINES = 40
const TONES: Partial<Record<Action['verb'], 'primary' | 'danger'>> = {approve: 'primary', reject: 'danger'}

export function drawingOf(page: Page, tokenFor: (action: Action) => string): Drawing {
  const buttons = (page.buttons ?? []).map(({label, action}) => ({
    label,
    token: tokenFor(action),
    tone: TONES[action.verb],
  }))
  return {...page, buttons}
}

/** Deals lines onto pages of at most `room` characters, dropping nothing. */
export function paginate(lines: Line[], room: number): Line[][] {
  const pages: Line[][] = [[]]
  let used = 0
  for (const line of lines.flatMap(splitLine)) {
    const size = (line.label?.length ?? 0) + line.text.length + 4
    if (used + size > room || pages.at(-1)?.length === MAX_LINES) {
      pages.push([])
      used = 0
    }
    pages.at(-1)?.push(line)
    used += size
  }
  return pages
}

function splitLine({label, text}: Line): Line[] {
  const pieces: Line[] = []
  for (let start = 0; start < text.length; ) {
    const piece = firstPiece(text.slice(start, start + MAX_TEXT + 1), MAX_TEXT)
    pieces.push({label: label && start > 0 ? `${label}, continued` : label, text: piece})
    start += piece.length
  }
  return pieces
}

/** Ends after a line or a word where one is near, and never inside a character. */
function firstPiece(text: string, max: number): string {
  if (text.length <= max) return text
  const ends = ['\n', ' '].map((gap) => text.lastIndexOf(gap, max - 1) + 1)
  const end = ends.find((at) => at > max / 2) ?? ((text.codePointAt(max - 1) ?? 0) > 0xffff ? max - 1 : max)
  return text.slice(0, end)
}

export function shortened(text: string, max: number): string {
  return text.length <= max ? text : `${firstPiece(text, max - 1).trimEnd()}…`
}
