// How a draft in Gmail is compared with what Postmaster saved.
import {digestOf} from '../../common/canonical.js'
import type {SendContent} from '../../mail/action.js'
import {shownBody} from '../../mail/card/body.js'

/** A digest of all that an author decides, without what Gmail may add on saving. */
export function wordingOf({from, layout: _layout, headers, parts, ...rest}: SendContent): string {
  const chosen = headers?.filter(({name}) => !/^x-g(?:m|mail|oogle)-/.test(name))
  return digestOf([rest, from.address.toLowerCase(), chosen, partsDigest({parts})])
}

export function partsDigest({parts}: Pick<SendContent, 'parts'>): string {
  return digestOf(parts.map(({mimeType, text}) => [mimeType, text.trimEnd()]))
}

/** Gmail's page writes both parts anew whichever field was edited, so this leaves out markup and line breaks. */
export function textDigest({parts}: SendContent): string {
  return digestOf(shownBody(parts).text.replace(/[\s>*_]/g, ''))
}

/** Those words of `written` that are still in `whole`, but that scrubbing took from `shown`. */
export function missingWords(written: string, whole: string, shown: string): string[] {
  const wordsOf = (text: string): string[] => text.split(/[ \t\n\u00A0<>()[\]]+/)
  // Markdown's marks come and go, and an edit can put a full stop after a link.
  const bare = (word: string): string => word.normalize().replace(/[*_`~|#\\.,;:!?-]/g, '')
  const [goesOut, isShown] = [new Set(wordsOf(whole).map(bare)), new Set(['', ...wordsOf(shown).map(bare)])]
  return [...new Set(wordsOf(written))].filter((word) => goesOut.has(bare(word)) && !isShown.has(bare(word)))
}
