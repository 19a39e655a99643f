// gmail-proxy's settings as edits to the policy. They add to what an installation has, and unblock nothing.
import {Refusal} from '../../common/refusal.js'
import {findOperator} from '../../mail/query/operators.js'
import type {PolicyEdit} from '../../policy/edit.js'
import type {Policy} from '../../policy/schema.js'
import type {ProxyConfig} from './config.js'

export interface Carried {
  key: string
  says: string
  edit?: PolicyEdit
}

export function policySettings({scrub}: ProxyConfig, policy: Policy, hasAccounts: boolean): Carried[] {
  const {blocked_label, strip_links, otp_patterns, blocked_sender_patterns, url_strip_patterns} = scrub
  return [
    blocked_label !== undefined && blockedLabel(blocked_label, policy, hasAccounts),
    strip_links !== undefined && links(strip_links, policy),
    otp_patterns && patterns('otp_patterns', 'code_patterns', otp_patterns, codeAdvice(otp_patterns)),
    blocked_sender_patterns && patterns('blocked_sender_patterns', 'blocked_sender_patterns', blocked_sender_patterns),
    url_strip_patterns && patterns('url_strip_patterns', 'url_patterns', url_strip_patterns),
    scrub.allowed_operators && operators(scrub.allowed_operators, policy),
  ].filter((carried): carried is Carried => Boolean(carried))
}

function codeAdvice(sources: string[]): string {
  return sources.some((source) => /^\\b\\d\{[\d,]+\}\\b$/.test(source))
    ? ' One hides years and order numbers too. Postmaster finds codes without it.'
    : ''
}

function patterns(key: string, name: string, add: string[], advice: string = ''): Carried {
  return {
    key: `scrub.${key}`,
    says: `${add.length} added to scrub.${name}.${advice}`,
    edit: {path: ['scrub', name], add},
  }
}

/** All accounts share one blocked label, so a change would unblock the mail under the other. */
function blockedLabel(label: string, {scrub}: Policy, hasAccounts: boolean): Carried {
  const key = 'scrub.blocked_label'
  if (label === scrub.blocked_label) return {key, says: `Mail labelled "${label}" stays withheld.`}
  if (!hasAccounts)
    return {key, says: `Mail labelled "${label}" is withheld.`, edit: {path: key.split('.'), set: label}}
  throw new Refusal(
    'CONFLICT',
    `gmail-proxy blocks the label "${label}", and this installation blocks "${scrub.blocked_label}"`,
    `Rename the label to "${scrub.blocked_label}" in Gmail and in gmail-proxy's file, then import again. Nothing was changed.`,
  )
}

function links(isStripped: boolean, {scrub}: Policy): Carried {
  const key = 'scrub.strip_links'
  if (isStripped)
    return {key, says: 'scrub.links is "none": every link is removed.', edit: {path: ['scrub', 'links'], set: 'none'}}
  return {key, says: `scrub.links stays "${scrub.links}".`}
}

function operators(allowed: string[], {search}: Policy): Carried {
  const remove = search.allowed_operators.filter((name) => !allowed.includes(name))
  const unknown = allowed.filter((name) => !findOperator(name))
  const says = [
    remove.length > 0
      ? `Taken out of search.allowed_operators: ${remove.join(', ')}.`
      : 'search.allowed_operators allows no more.',
    unknown.length > 0 ? ` Not known to Postmaster: ${unknown.join(', ')}.` : '',
  ]
  return {key: 'scrub.allowed_operators', says: says.join(''), edit: {path: ['search', 'allowed_operators'], remove}}
}
