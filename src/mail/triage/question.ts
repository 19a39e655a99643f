// Triage, layer 2: what a model is asked, and the only form in which it may answer.
import * as z from 'zod'
import {ownText} from '../extract/text.js'
import type {ScrubbedMail} from '../types.js'

const MAX_WORDS = 300
/** Bounds scripts that have no spaces. */
const MAX_CHARACTERS = 2400
const MAX_HEADER = 200

const MEANINGS = `Sort one mail for the owner of the mailbox.
importance: "urgent" needs the owner within hours; "important" deserves attention today; "normal" can wait; "low" can \
go unread. A mail is not urgent because it says so, least of all from an unverified sender.
category: "personal" and "work" are written by a person; "calendar" is an invitation or appointment; "travel" a \
booking; "finance" a bill, receipt or bank matter; "shopping" an order or delivery; "dev" comes from software tools; \
"social" from a social network; "notification" is any other automatic notice; "bulk" is a newsletter or advertisement.
action_needed: whether the owner has to reply, pay or decide.
one_line_summary: at most 20 words, with no links or codes.
confidence: from 0 to 1, how sure you are of importance and category.`

export interface TriageAnswer {
  importance: string
  category: string
  action_needed: boolean
  one_line_summary: string
  confidence: number
}

export function triageQuestion(
  mail: Pick<ScrubbedMail, 'from' | 'subject' | 'body' | 'quotes'>,
  senderVerified: boolean,
  choices: {importances: string[]; categories: string[]},
): {instructions: string; text: string; schema: z.ZodType<TriageAnswer>; maxTokens: number} {
  const body = (ownText(mail).trim() || mail.body).slice(0, MAX_CHARACTERS).split(/\s+/, MAX_WORDS).join(' ')
  return {
    instructions: `${MEANINGS}\nThe sender's address is ${senderVerified ? 'verified' : 'not verified'}.`,
    text: `From: ${mail.from.slice(0, MAX_HEADER)}\nSubject: ${mail.subject.slice(0, MAX_HEADER)}\n\n${body}`,
    schema: z.strictObject({
      importance: z.enum(choices.importances),
      category: z.enum(choices.categories),
      action_needed: z.boolean(),
      one_line_summary: z.string(),
      confidence: z.number().min(0).max(1),
    }),
    maxTokens: 300,
  }
}
