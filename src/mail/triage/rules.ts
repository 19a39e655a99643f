// Triage, layer 1. It reads only what the agent may see, and a sender can steer all of it but the VIP rule.
import {asksForReply} from '../extract/replies.js'
import {fold, normalize} from '../extract/text.js'
import {senderMatcher} from '../secrets/senders.js'
import type {ScrubbedMail} from '../types.js'
import type {Triage} from '../view.js'
import {billIn, categoryRuleFor, isConversation} from './categories.js'
import {Clues, type TriageInput} from './clues.js'
import {words} from './words.js'

interface OwnerRule {
  from?: string[]
  list_id?: string[]
  subject_contains?: string[]
  importance?: string
  category?: string
}

export interface Ruling {
  triage: Triage
  /** A confident ruling skips the model. */
  confident: boolean
}

export type Rules = (input: TriageInput) => Ruling

function plain(text: string): string {
  return fold(normalize(text)).toLowerCase()
}

/** Each condition that a rule has must hold, through any one of its entries. */
function matcherOf({from = [], list_id = [], subject_contains = []}: OwnerRule): (mail: ScrubbedMail) => boolean {
  const isSender = senderMatcher(from)
  const isList = senderMatcher(list_id.map((id) => id.replace(/^.*<|>$/g, '')))
  const phrases = subject_contains.map(plain)
  return ({envelope, subject}) =>
    (from.length === 0 || isSender(envelope.sender)) &&
    (list_id.length === 0 || isList(envelope.listId)) &&
    (phrases.length === 0 || phrases.some((phrase) => plain(subject).includes(phrase)))
}

/** Anyone can write "urgent", so it counts only from a verified sender who matters to the owner. */
function importanceOf(clues: Clues, category: string, isVip: boolean): string {
  if (isVip || isConversation(clues)) {
    return clues.subjectHas(words().urgent) && !clues.subjectHas(words().calm) ? 'urgent' : 'important'
  }
  if (category === 'bulk' || category === 'social') return 'low'
  const isMarked = clues.input.labelIds.includes('IMPORTANT') && clues.mail.envelope.senderVerified
  return isMarked && !clues.isAutomatic ? 'important' : 'normal'
}

function needsAction(clues: Clues, category: string): boolean {
  if (category === 'finance') return billIn(clues)?.status === 'due'
  if (category === 'bulk' || category === 'notification') return false
  return (!clues.isAutomatic || isConversation(clues)) && asksForReply(clues.mail)
}

export function compileTriageRules(settings: {vips: string[]; rules: OwnerRule[]}): Rules {
  const isListedVip = senderMatcher(settings.vips)
  const ownerRules = settings.rules.map((rule, at) => ({...rule, name: `policy-${at + 1}`, fits: matcherOf(rule)}))
  return (input) => {
    const clues = new Clues(input)
    const {sender, senderVerified} = input.mail.envelope
    const isVip = senderVerified && isListedVip(sender)
    const own = ownerRules.filter((rule) => rule.fits(input.mail))
    const builtIn = categoryRuleFor(clues)
    const category = own.find((rule) => rule.category)?.category ?? builtIn.category
    const importance = own.find((rule) => rule.importance)?.importance ?? importanceOf(clues, category, isVip)
    const source = `rule:${own[0]?.name ?? (isVip ? 'vip' : builtIn.name)}`
    return {
      triage: {importance, category, action_needed: needsAction(clues, category), source},
      confident: own.length > 0 || isVip || !builtIn.unsure,
    }
  }
}
