import {expect, test} from 'vitest'
import {scopes} from '../../src/sandbox/google/scopes.js'
import type {GoogleStandIn} from '../../src/sandbox/google/server.js'
import {connect, failureOf, oauthClient, rawOf, start, userId} from './client.js'

async function askConsent(google: GoogleStandIn) {
  const client = oauthClient(google)
  const {codeVerifier, codeChallenge} = await client.generateCodeVerifierAsync()
  const url = client.generateAuthUrl({
    scope: [scopes.modify, scopes.pubsub],
    state: 'state 1',
    code_challenge: codeChallenge,
    code_challenge_method: 'S256' as never,
  })
  const answer = new URL((await fetch(url, {redirect: 'manual'})).headers.get('location') ?? '').searchParams
  return {client, answer, proof: {code: answer.get('code') ?? '', codeVerifier}}
}

test('sign-in gives the account and scopes that the person chose, once per code', async () => {
  const {google} = await start()
  google.addAccount('work@example.net')
  google.oauth.consent = {account: 'work@example.net', untick: ['pubsub']}
  const {client, answer, proof} = await askConsent(google)
  expect(answer.get('state')).toBe('state 1')
  const {tokens} = await client.getToken(proof)
  expect(tokens.scope).toBe(scopes.modify)
  const {users} = connect(google, tokens.refresh_token ?? '')
  expect((await users.getProfile({userId})).data.emailAddress).toBe('work@example.net')
  expect(await failureOf(client.getToken(proof))).toBe('400 invalid_grant')
  await client.revokeToken(tokens.refresh_token ?? '')
  expect(await failureOf(users.getProfile({userId}))).toBe('401 authError')
})

test('a wrong verifier, a wrong or missing secret and a denial are refused', async () => {
  const {google} = await start({client: {id: 'client', secret: 'secret'}})
  const {client, proof} = await askConsent(google)
  expect(await failureOf(oauthClient(google, 'wrong').getToken(proof))).toBe('401 invalid_client')
  expect(await failureOf(oauthClient(google, '').getToken(proof))).toBe('400 invalid_request')
  expect(await failureOf(client.getToken({...proof, codeVerifier: 'x'.repeat(43)}))).toBe('400 invalid_grant')
  google.oauth.consent = {deny: true}
  expect((await askConsent(google)).answer.get('error')).toBe('access_denied')
})

test('tokens expire and can be revoked by the owner', async () => {
  const {google, mailbox, users} = await start()
  await users.getProfile({userId})
  google.oauth.expireAccessTokens()
  expect(await failureOf(users.getProfile({userId}))).toBe('401 authError')
  mailbox.revoke()
  expect(await failureOf(connect(google).users.getProfile({userId}))).toBe('400 invalid_grant')
  expect((await connect(google, google.signIn()).users.getProfile({userId})).status).toBe(200)
  const lapsed = await start({refreshTokenSeconds: 0})
  expect(await failureOf(lapsed.users.getProfile({userId}))).toBe('400 invalid_grant')
})

test('a private stand-in lets in only the tokens that it handed out', async () => {
  const {google, users} = await start({private: true})
  expect(await failureOf(users.getProfile({userId}))).toBe('400 invalid_grant')
  expect((await askConsent(google)).answer.get('error')).toBe('access_denied')
  expect((await connect(google, google.signIn()).users.getProfile({userId})).status).toBe(200)
})

test('scopes are enforced', async () => {
  const {google, mailbox, users} = await start()
  const {id, threadId} = await mailbox.deliver({})
  const reader = connect(google, google.signIn(undefined, [scopes.readonly]))
  expect((await reader.users.messages.get({userId, id})).status).toBe(200)
  for (const call of [
    () => users.messages.delete({userId, id}),
    () => users.messages.batchDelete({userId, requestBody: {ids: [id]}}),
    () => users.threads.delete({userId, id: threadId}),
    () => reader.users.messages.trash({userId, id}),
    () => reader.users.labels.create({userId, requestBody: {name: 'new'}}),
    () => reader.users.drafts.create({userId, requestBody: {message: {raw: rawOf('To: a@example.org', '', '')}}}),
    () => reader.client.request({url: `${google.url}/v1/projects/p/topics/t`}),
  ]) {
    expect(await failureOf(call())).toBe('403 insufficientPermissions')
  }
})
