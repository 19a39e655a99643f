import type {InlineKeyboardMarkup, MessageEntity} from 'grammy/types'
import type {Drawing} from '../page.js'

/** A message holds 4,096 characters. The rest is for the heading and the footer. */
export const TELEGRAM_ROOM = 3600

export interface TelegramMessage {
  text: string
  entities: MessageEntity[]
  reply_markup: InlineKeyboardMarkup
  link_preview_options: {is_disabled: true}
}

/**
 * No markup is parsed: the styles are given as ranges. Telegram makes mentions, links and commands of any plain text,
 * but not inside `code` or `pre`, so that is where mail text goes.
 */
export function telegramMessage({heading, lines, footer, link, buttons}: Drawing): TelegramMessage {
  const entities: MessageEntity[] = []
  let text = ''
  const add = (gap: string, piece: string, type?: 'bold' | 'code' | 'pre'): void => {
    if (type) entities.push({type, offset: text.length + gap.length, length: piece.length})
    text += gap + piece
  }
  add('', heading, lines.length > 0 ? 'bold' : undefined)
  lines.forEach((line, index) => {
    const gap = line.label && lines[index - 1]?.label ? '\n' : '\n\n'
    if (line.label) add(gap, `${line.label}:`, 'bold')
    add(line.label ? ' ' : gap, line.text, line.label ? 'code' : 'pre')
  })
  if (footer) add('\n\n', footer)
  const rows = [
    buttons.map(({label, token}) => ({text: label, callback_data: token})),
    link ? [{text: link.label, url: link.url}] : [],
  ]
  const reply_markup = {inline_keyboard: rows.filter((row) => row.length > 0)}
  return {text, entities, reply_markup, link_preview_options: {is_disabled: true}}
}
