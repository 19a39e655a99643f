import {readdirSync, readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, it} from 'vitest'
import {scopes} from '../../src/daemon/gmail/google.js'
import {isSameAccount} from '../../src/mail/same-account.js'
import {eventually, startPostmaster, testGoogle} from '../support/harness.js'
import {CLIENT, consent} from './support.js'

const OWNER = 'owner@example.com'
const failed = (text) => ({code: 'SIGN_IN_FAILED', message: expect.stringContaining(text)})

async function unconnected(googleOptions = {}, options = {}) {
  const google = await testGoogle({client: {id: CLIENT.clientId, secret: CLIENT.clientSecret}, ...googleOptions})
  const pm = await startPostmaster({google, accounts: [], ...options})
  const begin = async (request = {}) => {
    const input = {account: OWNER, access: 'read-write', client: CLIENT, redirect_port: 4999, ...request}
    const {url, state} = await pm.admin.call('sign-in.begin', input)
    return {state, code: new URL(await consent(url)).searchParams.get('code')}
  }
  const signIn = async (request = {}) => pm.admin.call('sign-in.finish', await begin(request))
  return {...pm, begin, signIn, stored: () => pm.daemon.vault.contents.accounts}
}

describe('signing in', () => {
  it('asks for gmail.modify alone, makes the blocked label, and lets the agent read', async () => {
    const pm = await unconnected()
    await pm.gmail.deliver({from: 'ann@example.org', subject: 'Lunch?', text: 'At noon'})
    expect(await pm.signIn()).toMatchObject({
      email: OWNER,
      scopes: [scopes['read-write']],
      blocked_label: {name: 'agent-blocked', exists: true},
      sign_in_ends: null,
    })
    expect((await pm.get('/search?q=lunch')).body.messages).toMatchObject([{subject: 'Lunch?'}])
  })

  it('leaves no credential in a file, a log or an answer', async () => {
    const pm = await unconnected()
    const answers = [await pm.signIn(), await pm.admin.call('account.list', {}), await pm.get('/accounts'), pm.logs]
    const files = readdirSync(pm.home.dir, {recursive: true})
      .map((name) => join(pm.home.dir, name))
      .filter((path) => statSync(path).isFile() && path !== pm.home.lock)
    const everything = JSON.stringify(answers) + files.map((path) => readFileSync(path, 'latin1')).join()
    expect(files).toContain(pm.home.vault)
    expect(everything).not.toContain(CLIENT.clientSecret)
    expect(everything).not.toContain(pm.stored()[0].refreshToken)
  })

  it('stores nothing for the wrong account', async () => {
    const pm = await unconnected()
    pm.google.addAccount('other@example.com')
    pm.google.oauth.consent = {account: 'other@example.com'}
    await expect(pm.signIn()).rejects.toMatchObject(failed(`for other@example.com, not for ${OWNER}`))
    expect(pm.stored()).toEqual([])
  })

  it.each(['gmail.modify', 'pubsub'])('stores nothing when %s is unticked', async (scope) => {
    const pm = await unconnected()
    pm.google.oauth.consent = {untick: [scope]}
    await expect(pm.signIn({extra_scopes: ['pubsub']})).rejects.toMatchObject(failed(`permission ${scope}`))
    expect(pm.stored()).toEqual([])
  })

  it("takes a code once, within the hour, and only with its own attempt's verifier", async () => {
    let late = 0
    const pm = await unconnected({}, {now: () => Date.now() + late})
    const [first, second, third] = [await pm.begin(), await pm.begin(), await pm.begin()]
    const finish = (answer) => pm.admin.call('sign-in.finish', answer)
    await expect(finish({state: first.state, code: second.code})).rejects.toMatchObject(failed("Google's code"))
    await expect(finish(first)).rejects.toMatchObject(failed('was used'))
    late = 3_600_001
    await expect(finish(third)).rejects.toMatchObject(failed('over an hour old'))
    expect(pm.stored()).toEqual([])
  })

  it('names a client secret that Google refuses', async () => {
    const pm = await unconnected()
    const client = {...CLIENT, clientSecret: 'replaced'}
    await expect(pm.signIn({client})).rejects.toMatchObject(failed('refused the OAuth client (invalid_client)'))
  })

  it('says when an app in Testing will end the sign-in, and names the cause and the fix once it has', async () => {
    const pm = await unconnected({refreshTokenSeconds: 7 * 86_400})
    const {sign_in_ends} = await pm.signIn()
    expect(Math.round((Date.parse(sign_in_ends) - Date.now()) / 86_400_000)).toBe(7)
    pm.gmail.revoke()
    await eventually(async () =>
      expect((await pm.get('/health')).body.problems).toMatchObject([
        {message: expect.stringContaining('still in Testing'), hint: expect.stringMatching(/Publish.*account reauth/)},
      ]),
    )
    await pm.signIn({client: undefined})
    expect((await pm.get('/health')).body).toMatchObject({status: 'ok', problems: []})
  })

  it('keeps the stored mail and the Pub/Sub scope across a new sign-in', async () => {
    const pm = await unconnected()
    const {id} = await pm.gmail.deliver({from: 'ann@example.org', subject: 'Lunch?', text: 'At noon'})
    await pm.signIn({extra_scopes: ['pubsub']})
    await pm.get(`/message/${id}`)
    expect((await pm.signIn({access: 'read-only'})).scopes).toEqual([scopes['read-only'], scopes.pubsub])
    pm.google.resetCalls()
    expect((await pm.get(`/message/${id}`)).status).toBe(200)
    expect(pm.google.callsTo('messages.get')).toEqual([])
  })

  it('ignores dots only where Gmail does', () => {
    expect(isSameAccount('a.nn@googlemail.com', 'ann@gmail.com')).toBe(true)
    expect(isSameAccount('a.nn@example.com', 'ann@example.com')).toBe(false)
  })
})

describe("adopting another program's token", () => {
  const adopt = (pm, granted, account = undefined) =>
    pm.admin.call('account.adopt', {account, client: CLIENT, refresh_token: pm.google.signIn(OWNER, granted)})

  it.each(['read-only', 'read-write'])('takes its access from the scopes: %s', async (access) => {
    const pm = await unconnected()
    expect(await adopt(pm, [scopes[access], scopes.pubsub])).toMatchObject({email: OWNER, access})
  })

  it.each([
    'https://mail.google.com/',
    'https://www.googleapis.com/auth/gmail.messages.delete',
    'https://www.googleapis.com/auth/gmail.settings.sharing',
  ])('refuses one that has %s', async (scope) => {
    const pm = await unconnected()
    await expect(adopt(pm, [scopes['read-write'], scope])).rejects.toMatchObject(failed(scope))
    expect(pm.stored()).toEqual([])
  })

  it("refuses a dead token and another account's", async () => {
    const pm = await unconnected()
    const dead = pm.admin.call('account.adopt', {client: CLIENT, refresh_token: 'dead'})
    await expect(dead).rejects.toMatchObject(failed('no longer accepts'))
    await expect(adopt(pm, [scopes['read-only']], 'ann@example.com')).rejects.toMatchObject(failed('not for ann@'))
  })
})

describe('removing an account', () => {
  it('revokes its token and erases its data, and no other', async () => {
    const pm = await startPostmaster({accounts: [{email: OWNER}, {email: 'work@example.com'}]})
    const {refreshToken} = pm.daemon.vault.contents.accounts[0]
    const {id} = await pm.gmail.deliver({from: 'ann@example.org', subject: 'Lunch?', text: 'At noon'})
    await pm.get(`/message/${id}`)
    expect(await pm.admin.call('account.remove', {account: OWNER})).toEqual({revoked: true})
    const adopted = pm.admin.call('account.adopt', {client: CLIENT, refresh_token: refreshToken})
    await expect(adopted).rejects.toMatchObject(failed('no longer accepts'))
    expect(pm.daemon.store.setting(OWNER, 'labels')).toBeUndefined()
    expect((await pm.get('/accounts')).body.accounts).toMatchObject([{email: 'work@example.com'}])
  })

  it('says so when Google could not be told', async () => {
    const pm = await startPostmaster()
    await pm.google.close()
    expect(await pm.admin.call('account.remove', {account: OWNER})).toEqual({revoked: false})
    expect(await pm.admin.call('account.list', {})).toEqual([])
  })
})
