import {planQuery, type QueryContext} from '../../src/mail/query/plan.js'
import {defaultPolicy} from '../../src/policy/defaults.generated.js'

export const exclusion = '-label:agent-blocked -label:drafts'
export const now = Date.parse('2026-03-31T09:00:00Z')

export function plan(query: string, context: Partial<QueryContext> = {}) {
  const allowedOperators = defaultPolicy.search.allowed_operators
  return planQuery(query, {allowedOperators, blockedLabels: ['agent-blocked'], timeZone: 'UTC', now, ...context})
}

export function rebuilt(query: string, context: Partial<QueryContext> = {}) {
  return plan(query, context).gmailQuery.replace(exclusion, '').trim()
}
