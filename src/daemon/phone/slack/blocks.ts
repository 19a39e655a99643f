import type {Button, KnownBlock, RichTextBlockElement} from '@slack/web-api'
import type {Drawing, Line} from '../page.js'

/** Slack has refused messages near 13,200 characters. */
export const SLACK_ROOM = 9000

/** For a message's `text`, the only place where Slack would read markup. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** What a person typed, from the form in which Slack delivers it. */
export function typedText(text: string): string {
  return text
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_match, target: string, label?: string) => linkText(target, label))
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&')
}

function linkText(target: string, label?: string): string {
  if (!label) return target
  return /^https?:/.test(target) && !target.endsWith(label) ? `${label} (${target})` : label
}

export function slackBlocks({heading, lines, footer, link, buttons}: Drawing): KnownBlock[] {
  const controls: Button[] = buttons.map(({label, token, tone}, index) => ({
    type: 'button',
    action_id: `postmaster_${index}`,
    text: plain(label),
    value: token,
    ...(tone && {style: tone}),
  }))
  if (link) controls.push({type: 'button', action_id: 'postmaster_link', text: plain(link.label), url: link.url})
  const blocks: KnownBlock[] = [
    lines.length > 0
      ? {type: 'header', block_id: 'heading', text: plain(heading)}
      : {type: 'section', block_id: 'heading', text: plain(heading)},
  ]
  if (lines.length > 0) blocks.push({type: 'rich_text', block_id: 'content', elements: lines.map(richText)})
  if (footer) blocks.push({type: 'context', block_id: 'footer', elements: [plain(footer)]})
  if (controls.length > 0) blocks.push({type: 'actions', block_id: 'postmaster', elements: controls})
  return blocks
}

function plain(text: string): {type: 'plain_text'; text: string; emoji: false} {
  return {type: 'plain_text', text: escapeText(text), emoji: false}
}

/** In rich text a mention, link or style is an element of its own, so a `text` element can only be text. */
function richText({label, text}: Line): RichTextBlockElement {
  if (!label) return {type: 'rich_text_quote', elements: [{type: 'text', text}]}
  return {
    type: 'rich_text_section',
    elements: [
      {type: 'text', text: `${label}: `, style: {bold: true}},
      {type: 'text', text},
    ],
  }
}
