import MarkdownIt from 'markdown-it'

const SIGNS_OF_MARKDOWN = [
  /(?:^|[\s(])\*\*[^\s*][^*\n]{0,300}\*\*/,
  /\]\((?:https?|mailto):/i,
  /^```/m,
  /^#{2,6} \S|^# \S.{0,200}\n\n/m,
  /^\|? ?:?-{3,200}:? ?\| ?:?-{3}/m,
]

/** Only marks that nobody types by accident count, so that `2*3*4` or `__init__` leaves a text plain. */
export function looksLikeMarkdown(text: string): boolean {
  return SIGNS_OF_MARKDOWN.some((sign) => sign.test(text))
}

export function markdownToHtml(text: string): string {
  const markdown = new MarkdownIt({html: false, breaks: true})
  // Without the image rule, `![alt](url)` is a link that the reader may follow, and nothing loads by itself.
  markdown.disable(['image', 'code', 'lheading'])
  markdown.validateLink = isPlainLink
  markdown.inline.ruler.before('emphasis', 'stars_inside_words', (state, silent) => {
    const stars = /^[a-z\d](\*{1,2})[a-z\d]/i.exec(state.src.slice(state.pos - 1, state.pos + 3))?.[1]
    if (!stars) return false
    if (!silent) state.pending += stars
    state.pos += stars.length
    return true
  })
  return markdown.render(text)
}

export function isPlainLink(url: string): boolean {
  return /^(?:https?:\/\/|mailto:|tel:)/i.test(url)
}
