// Finds a mail's secrets: by rule where form alone gives them away, and by the model everywhere else.
import {findCards} from './cards.js'
import {commandPasswords} from './commands.js'
import type {Finding} from './finding.js'
import {findKeys} from './keys.js'
import {evenLists, findSecretColumns, findSeedPhrases} from './lists.js'
import {type Judged, judge, LIKELY, SUSPECT} from './model/judge.js'
import {findOddFields, isPlainlyNamed} from './named.js'
import type {Passage} from './passage.js'
import {isNamedOrdinary} from './place.js'
import {reasonToWithhold} from './screen.js'
import {hasWordsForIt} from './topic.js'

const RULES: ((passage: Passage) => Finding[])[] = [
  findKeys,
  findCards,
  commandPasswords,
  findSeedPhrases,
  findSecretColumns,
  findOddFields,
]

/** Three uneven groups. Those of a code are even. */
const PHONE_NUMBER = /^(?!(?:\d{3}[ -]){2}\d{3}$|(?:\d{4}[ -]){2}\d{4}$)\d{2,5}[ -]\d{2,4}[ -]\d{3,4}$/

/** A list of codes goes whole, however far its end lies from the words that name it. */
function listedSecrets(passage: Passage, judged: Judged[]): Set<Judged> {
  const likelyIn = (list: Judged[]): number => list.filter(({chance}) => chance >= LIKELY).length
  const isSecret = (list: Judged[]): boolean => likelyIn(list.slice(0, 3)) >= 2 || likelyIn(list) * 2 >= list.length
  return new Set(evenLists(passage, judged).filter(isSecret).flat())
}

/** Where no word speaks of a secret, only a value shaped like most codes and passwords is taken on suspicion. */
function isSuspect(passage: Passage, value: Judged): boolean {
  if (value.chance < SUSPECT) return false
  // A value in markup has only its key to go by, and the model mistrusts a number with so few words around it.
  if (passage.role === 'field' && !passage.other && !hasWordsForIt(passage, value)) return false
  const text = passage.values.slice(value.start, value.end)
  if (PHONE_NUMBER.test(text) && isNamedOrdinary(passage, value)) return false
  if (value.chance >= LIKELY) return true
  return hasWordsForIt(passage, value) || value.form === 'link' || (/\d/.test(text) && !/\d{11}/.test(text))
}

function suspectsAmong(passage: Passage, judged: Judged[]): Finding[] {
  const listed = listedSecrets(passage, judged)
  return judged
    .filter((value) => isSuspect(passage, value) || listed.has(value) || isPlainlyNamed(passage, value))
    .map((value) => ({start: value.start, end: value.end, reason: reasonToWithhold(passage, value, listed.has(value))}))
}

export function findSecrets(passages: Passage[]): Map<Passage, Finding[]> {
  const findings = new Map(passages.map((passage) => [passage, RULES.flatMap((find) => find(passage))]))
  for (const [passage, judged] of judge(findings))
    findings.set(passage, findings.get(passage)?.concat(suspectsAmong(passage, judged)) ?? [])
  return findings
}
