// Whether a mail's own words leave the other side something to answer.
import type {Envelope, ScrubbedMail} from '../types.js'
import {fold, lazy, mentions, normalize, ownText, phrases} from './text.js'

const MAX_READ = 6000
const ROBOT =
  /(^|[._+-])(no[._-]?reply|do[._-]?not[._-]?reply|mailer-daemon|postmaster|notifications?|bounces?|unsubscribe)([._+-]|@)/

const words = lazy(() => ({
  request: phrases(
    'let me know|let us know|please confirm|please reply|please respond|please send|please review|please advise|please sign|' +
      'please approve|please call|please share|please check|could you|can you|would you|get back to me|need your|waiting for your|' +
      'hearing from you|your thoughts|rsvp|bescheid|bitte bestätig*|bitte send*|bitte schick*|rückmeldung|könnten sie|kannst du|' +
      "merci de confirmer|merci de me|pourriez-vous|peux-tu|tenez-moi|dans l'attente|avísame|por favor confirm*|quedo a la espera|" +
      'fammi sapere|mi faccia sapere|in attesa di|aguardo|laat me weten|graag reactie|hör av dig|daj znać|proszę o|' +
      'дайте знать|прошу|подтвердите|ご返信|ご確認|ご連絡ください|でしょうか|ますか|请回复|请确认|회신|부탁드립니다',
  ),
  // Courtesies that look like requests.
  courtesy:
    /(let (me|us) know )?if (you have|there are) any (\w+ )?questions(,? (please |just )?let (me|us) know)?|how are you( doing)?\?|(any )?questions\?|bei (ruck)?fragen.{0,60}/g,
  release: phrases(
    'no need to reply|no reply needed|no response needed|no action needed|no action required|do not reply|keine antwort nötig',
  ),
}))

export function asksForReply(mail: ScrubbedMail): boolean {
  const subject = /^\w{2,3}:/.test(mail.subject) ? '' : mail.subject
  const [written = ''] = ownText(mail)
    .slice(0, MAX_READ)
    .split(/^-- ?$/m, 1)
  const text = fold(normalize(`${subject}\n${written}`)).replace(words().courtesy, '')
  return !mentions(text, words().release) && (/[?؟](?![\w=&%])/.test(text) || mentions(text, words().request))
}

export function isRobot(address: string): boolean {
  return ROBOT.test(address)
}

/** Mail from a list or a program, which waits for no answer. */
export function isAutomatic({sender, autoSubmitted, hasListUnsubscribe, listId, precedence}: Envelope): boolean {
  return (
    autoSubmitted || hasListUnsubscribe || listId !== '' || /bulk|list|junk|auto/.test(precedence) || isRobot(sender)
  )
}

/** Of a sent mail. An out-of-office reply or an unsubscribe goes to anyone who writes, and shows no acquaintance. */
export function isOwnersWords({envelope, subject, body}: ScrubbedMail): boolean {
  return !envelope.autoSubmitted && ![subject, body].some((text) => /^unsubscribe(?:\W\S*)?$/i.test(text.trim()))
}
