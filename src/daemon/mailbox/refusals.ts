import {Refusal} from '../../common/refusal.js'

/** Hidden and unknown mail get this same answer. */
export function notFound(what: 'message' | 'thread'): Refusal {
  return new Refusal('NOT_FOUND', `there is no such ${what}`, 'Use an id from a search, with its account.')
}

export function tooSlow(): never {
  throw new Refusal('GMAIL_UNAVAILABLE', 'Gmail did not answer in time', 'Try again shortly.', 5)
}

export function changedMeanwhile(): Refusal {
  return new Refusal('BUSY', 'the mail or the policy changed while it was read', 'Try again.', 1)
}
