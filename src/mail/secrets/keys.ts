// API keys and private keys that their form gives away, wherever they stand.
import {privateKeyBlocks} from './armour.js'
import type {Passage} from './passage.js'
import {isNamedOrdinary} from './place.js'
import {matchRanges, type Range} from './ranges.js'

/** Prefixes that issuers put on their keys so that scanners can find them. */
const ISSUED_KEY = new RegExp(
  `(?<![A-Za-z\\d_-])(?:${[
    '(?:[sr]k|api|key|tok|pat|secret)[_-](?:live|test|prod|proj|ant)[_-][\\w-]{10,}',
    '(?:sk|key|xapp|xox[a-z]|glpat|gldt|glrt|pypi|GOCSPX|xkeysib|xai|pplx)-(?=[\\w-]{0,60}[A-Za-z\\d]{12})[\\w-]{16,}',
    '(?:sk|gh[pousr]|github_pat|npm|hf|whsec|dop_v1|dckr_pat|shp(?:at|ss|ca)|lin_api|sbp|gsk|ntn|secret)_\\w{20,}',
    '(?:AKIA|ASIA)[A-Z\\d]{16}',
    'AIza[\\w-]{30,}',
    'AGE-SECRET-KEY-1[A-Z\\d]{50,}',
    '(?:SG|ya29|hvs)\\.[\\w.-]{20,}[\\w-]',
    'eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*',
    '\\d{8,10}:AA[\\w-]{30,}',
  ].join('|')})`,
  'g',
)
/** A key's fingerprint is public. */
const LONG_RUN = /(?<![\w+/~.-]|SHA256:)[\w+/~.-]{23,}[\w+/~-]={0,2}/g

/** A setting in a file or a header: `api_key: "…"`, `X-Auth-Token=…`. Its value must be long, and have a digit. */
const KEY_SETTING =
  /(?<=(?:[_-](?:api|key|secret|token)|(?:api|secret|token)[_-][a-z]{2,12})["']? ?[:=] ?["']?)(?=[\w+/-]{0,40}\d)[\w+/-]{20,}={0,2}/gi

/** Upper case, lower case and digits, in no order. Hashes and ids in hexadecimal are not. */
function looksRandom(text: string): boolean {
  const switches = text.match(/[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]\d/g)?.length ?? 0
  return (
    /\d/.test(text) &&
    /[a-z]/.test(text) &&
    /[A-Z]/.test(text) &&
    switches * 5 >= text.length &&
    /[A-Za-z\d]{16}/.test(text) &&
    !/[a-z]{4}[A-Z][a-z]{4,12}[A-Z][a-z]{3}/.test(text)
  )
}

export function findKeys(passage: Passage): Range[] {
  const settings = /[:=] ?["']?[\w+/-]{20}/.test(passage.values) ? matchRanges(passage.values, KEY_SETTING) : []
  // Gibberish with no words around it is more often a broken encoding than a key.
  const tokens = (passage.cues.length > 0 ? matchRanges(passage.values, LONG_RUN) : []).filter((run) => {
    passage.budget.spend('values', 0.5)
    return looksRandom(passage.values.slice(run.start, run.end)) && !isNamedOrdinary(passage, run)
  })
  return [...privateKeyBlocks(passage.shapes), ...matchRanges(passage.shapes, ISSUED_KEY), ...settings, ...tokens]
}
