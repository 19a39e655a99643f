// The order in which messages are brought to what they should say.
import {canonicalJson, digestOf} from '../../common/canonical.js'
import type {PostedMessage} from './ledger.js'
import type {Page} from './page.js'

export interface Write {
  index: number
  page: Page
}

const LEFT_OVER: Page = {heading: 'This part belonged to an earlier version of the card.', lines: []}

export function textDigest({buttons: _buttons, ...text}: Page): string {
  return digestOf(text)
}

/**
 * The next write, or undefined when `posted` shows `pages`. Old buttons go before any text changes, and new ones come
 * only once every part is in place, so that a button is never beside a text that it does not stand for.
 */
export function nextWrite(posted: PostedMessage[], pages: Page[]): Write | undefined {
  const pageAt = (index: number): Page => pages[index] ?? LEFT_OVER
  const withoutButtons = (index: number): Write => ({index, page: {...pageAt(index), buttons: []}})
  const indexes = Array.from({length: Math.max(posted.length, pages.length)}, (_, index) => index)
  const stale = indexes.find((index) => posted[index]?.shows !== textDigest(pageAt(index)))
  const armed = posted.findIndex((message) => message.armed)
  const last = pages.length - 1
  const wanted = (pageAt(last).buttons ?? []).map(({action}) => action)

  if (armed >= 0) {
    const offered = Object.values(posted[armed]?.actions ?? {})
    const isCurrent = stale === undefined && armed === last && canonicalJson(offered) === canonicalJson(wanted)
    return isCurrent && wanted.length > 0 ? undefined : withoutButtons(armed)
  }
  const isNewLastPart = stale === last && stale === posted.length
  if (stale !== undefined && !isNewLastPart) return withoutButtons(stale)
  return isNewLastPart || wanted.length > 0 ? {index: last, page: pageAt(last)} : undefined
}
