import type {SendContent} from '../action.js'
import {inspectHtml, type Link} from './html.js'

export interface ShownBody {
  /** Everything that any part says, said once. */
  text: string
  links: Link[]
  warnings: string[]
  /** Whether the HTML and the plain text say different things. */
  differs: boolean
}

/** The plain text, followed by each other part that says something else. */
export function shownBody(parts: SendContent['parts']): ShownBody {
  const plain = parts.filter(({mimeType}) => mimeType === 'text/plain').map(({text}) => text)
  const pages = parts.filter(({mimeType}) => mimeType === 'text/html').map(({text}) => text)
  const facts = pages.map(inspectHtml)
  const text = plain.join('\n\n').trimEnd()
  const formatted = facts.map((page) => page.text).join('\n\n')
  const differs = plain.length > 0 && pages.length > 0 && wording(formatted) !== wording(text)
  const opaque = facts.some((page) => page.opaque)
  const others = parts.filter(({mimeType}) => mimeType !== 'text/plain' && mimeType !== 'text/html')

  const sections = [
    plain.length > 0 ? text : formatted,
    differs && section('the HTML version, which most readers see', formatted),
    opaque && section('the HTML source', pages.join('\n')),
    ...others.map((part) => section(`a part of type ${part.mimeType}`, part.text)),
  ]
  const warnings = [
    differs && 'The HTML version does not say the same as the plain text. Both are shown.',
    opaque && 'The HTML has markup that can hide or add content. Its source is shown.',
    facts.some((page) => page.loadsRemote) && 'The mail loads remote content when it is opened.',
  ]
  return {
    text: present(sections).join('\n\n'),
    links: facts.flatMap((page) => page.links),
    warnings: present(warnings),
    differs,
  }
}

export function section(title: string, text: string): string {
  return `[${title}]\n${text}`
}

export function present(items: (string | false | undefined)[]): string[] {
  return items.filter((item): item is string => Boolean(item))
}

/** A text without its layout and Markdown marks. A minus sign or a hyphen counts; a bullet or a rule does not. */
function wording(text: string): string {
  return text
    .replace(/^```\w+$/gm, '')
    .replace(/:?-{2,}:?|(?<![^\s>])[-+](?=\s|$)/g, '')
    .replace(/(?<=\d)\)/g, '.')
    .replace(/[ \t\n\r\u00A0*_`~#>|<()[\]\\]|\.(?!\d)/g, '')
}
