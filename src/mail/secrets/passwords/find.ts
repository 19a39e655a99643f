import {means} from '../cues.js'
import type {Finding} from '../finding.js'
import {mayBeSecret} from '../labels.js'
import {isMeetingDetail} from '../meetings.js'
import type {Passage} from '../passage.js'
import {commandPasswords} from './commands.js'
import {passwordBefore, passwordsOf} from './labelled.js'
import {hasInnerSymbol} from './runs.js'
import {unnamedPasswords} from './unnamed.js'

function namedPasswords(passage: Passage): Finding[] {
  return passage.labels
    .filter((label) => means(label.noun, 'password') && (mayBeSecret(label) || !means(label.noun, 'code')))
    .filter((label) => !isMeetingDetail(passage, label))
    .flatMap((label) => [...passwordBefore(passage, label), ...passwordsOf(passage, label)])
}

/** A "code" with symbols in it is a password by another name, and would otherwise go only in part. */
function codesWithSymbols(passage: Passage): Finding[] {
  const isSymbolic = (text: string): boolean =>
    hasInnerSymbol(text) && /[A-Z\d]/.test(text) && !/^\W?[a-z]+=[\d.]+\W?$/.test(text)
  return passage.codeLabels
    .filter(
      (label) =>
        mayBeSecret(label) &&
        passage.isUpFront(label) &&
        hasInnerSymbol(passage.values.slice(label.end, label.end + 200)),
    )
    .flatMap((label) => passwordsOf(passage, label))
    .filter(({start, end}) => isSymbolic(passage.values.slice(start, end)))
}

export function findPasswords(passage: Passage): Finding[] {
  return [
    ...namedPasswords(passage),
    ...codesWithSymbols(passage),
    ...unnamedPasswords(passage),
    ...commandPasswords(passage),
  ]
}
