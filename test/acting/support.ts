import {expect} from 'vitest'
import {actionDigest} from '../../src/mail/action.js'
import {addEntry, emptyWhitelist} from '../../src/policy/whitelist.js'
import {eventually} from '../support/harness.js'

export const NOTE = {to: ['ana@example.org'], subject: 'Plan', body: 'See you on Monday.'}

export async function draft(pm, fields = NOTE) {
  const {status, body} = await pm.post('/drafts', fields)
  expect({status, error: body.error}).toEqual({status: 201, error: undefined})
  return body
}

/** A draft and its pending approval, with the digest that a card of it would present. */
export async function askToSend(pm, fields = NOTE) {
  const {id: draftId} = await draft(pm, fields)
  const {status, body} = await pm.post(`/drafts/${draftId}/send`)
  expect({status, error: body.error}).toEqual({status: 202, error: undefined})
  return {draftId, ...(await cardOf(pm, body.approval_id))}
}

export async function cardOf(pm, id) {
  const approval = await pm.admin.call('approvals.get', {id})
  return {id, approval, digest: actionDigest(approval.shown)}
}

export const approve = (pm, {id, digest}) => pm.admin.call('approvals.approve', {id, digest})

export const statusOf = async (pm, id) => (await pm.get(`/approvals/${id}`)).body

export function becomes(pm, id, status) {
  return eventually(async () => {
    const answer = await statusOf(pm, id)
    expect(answer.status).toBe(status)
    return answer
  })
}

export function whitelist(pm, ...recipients) {
  const document = recipients.reduce((list, recipient) => addEntry(list, recipient), emptyWhitelist)
  pm.daemon.seals.install('whitelist', {document, signature: pm.admin.key.sign('whitelist', document)})
}

export const refusedAs = (code) => expect.objectContaining({code})
