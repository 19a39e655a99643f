import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, onTestFinished, test} from 'vitest'
import {homeAt} from '../../src/common/home.js'
import {startDaemon} from '../../src/daemon/daemon.js'
import {scopes} from '../../src/daemon/gmail/google.js'
import {loadProxyConfig} from '../../src/ui/import/gmail-proxy.js'
import {signInLink} from '../setup/support.js'
import {eventually, http, PASSPHRASE, scratchDir, startPostmaster, testGoogle} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {startHook} from './support.js'

const ACCOUNT = 'old@example.com'
const HEAD = `[auth]\nclient_id = "old-client"\nclient_secret = "old-secret"\n\n[gmail]\naccount = "${ACCOUNT}"\n`

function proxyFiles(config, token = 'old-token') {
  const dir = scratchDir()
  writeFileSync(join(dir, 'config.toml'), config)
  writeFileSync(join(dir, 'secrets.toml'), `refresh_token = "${token}"\nopenclaw_hook_token = "old-hook-token"\n`)
  return join(dir, 'config.toml')
}

function oldSignIn(google) {
  google.addAccount(ACCOUNT)
  return google.signIn(ACCOUNT, [scopes['read-only'], scopes.pubsub])
}

test('on a fresh machine, old clients and the old hook keep working under the old rules', async () => {
  const [google, hook, home, socket] = [
    await testGoogle(),
    await startHook(),
    homeAt(scratchDir()),
    join(scratchDir(), 'run/proxy.sock'),
  ]
  const token = oldSignIn(google)
  const {topic} = google.pubsub.provision('old-project', 'gmail-watch')
  const subscription = 'projects/old-project/subscriptions/old-pull'
  google.pubsub.subscribe({name: subscription, topic, ackDeadlineSeconds: 60})
  const config = String.raw`${HEAD}pubsub_topic = "${topic}"
pubsub_subscription = "${subscription}"
watch_labels = ["INBOX"]
watch_renew_secs = 518400
[scrub]
blocked_label = "private"
strip_links = true
otp_patterns = ["(?i)\\bticket-\\d+"]
blocked_sender_patterns = ['(?i)^ALERTS@', 'Quiet Clinic']
url_strip_patterns = ['(?i)/unlock']
allowed_operators = ["from", "in", "wishes"]
[proxy]
socket_path = "${socket}"
search_fetch_concurrency = 10
colour = "blue"
[openclaw]
hook_url = "http://127.0.0.1:${hook.port}/hooks/gmail"
[audit]
log_dir = "logs"
state_dir = "state"
`
  const passphrase = 'a long enough passphrase'
  const args = [
    'import',
    'gmail-proxy',
    proxyFiles(config, token),
    '--home',
    home.dir,
    '--google-url',
    google.url,
    '--no-keyring',
  ]
  const terminal = inTerminal(args)
  await terminal.expect('all the same?')
  terminal.type('y')
  await terminal.answer('New passphrase', passphrase)
  await terminal.answer('The same again', passphrase)
  await terminal.answer('with these settings?', '')
  expect(await terminal.exited, terminal.output()).toBe(0)
  const report = terminal.output()
  for (const [, key] of config.matchAll(/^(\w+) =/gm)) {
    expect(report).toMatch(new RegExp(`\\.${key}: ${key === 'colour' ? 'not taken' : '(taken|not needed)'}`))
  }
  for (const secret of [token, 'old-secret', 'old-hook-token']) expect(report).not.toContain(secret)

  onTestFinished((await startDaemon({home, passphrase, log: () => {}})).stop)
  const gmail = google.account(ACCOUNT)
  await eventually(async () =>
    expect((await http(socket, 'GET', '/health')).body).toMatchObject({status: 'ok', watch: {active: true}}),
  )
  await gmail.deliver({from: 'alerts@bank.example', subject: 'Balance', text: 'Low'})
  await gmail.deliver({from: 'Quiet Clinic <desk@qc.example>', subject: 'Results', text: 'Ready'})
  await gmail.deliver({from: 'ann@example.org', subject: 'Hi', text: 'See TICKET-77 at https://example.org/'})
  const {messages} = (await http(socket, 'GET', '/search?q=in:inbox')).body
  expect(messages.map(({body_text}) => body_text)).toEqual(['See [REDACTED] at [link]'])
  expect((await http(socket, 'GET', '/search?q=subject:hi')).body.code).toBe('BAD_QUERY')
  await eventually(() =>
    expect(hook.calls).toContainEqual({
      path: '/hooks/gmail',
      authorization: 'Bearer old-hook-token',
      body: expect.objectContaining({messages: [expect.objectContaining({subject: 'Hi'})]}),
    }),
  )
})

async function importInto(pm, path, {isAsked = true} = {}) {
  const terminal = inTerminal(['import', 'gmail-proxy', path, '--home', pm.home.dir])
  await terminal.answer('passphrase', PASSPHRASE)
  if (isAsked) await terminal.answer('with these settings?', '')
  return {code: await terminal.exited, output: terminal.output().replace(/\s+/g, ' ')}
}

test('an existing installation keeps its account and rules, and unblocks nothing', async () => {
  const pm = await startPostmaster({policy: {scrub: {code_patterns: ['mine'], links: 'none'}}})
  const token = oldSignIn(pm.google)
  const clash = await importInto(pm, proxyFiles(`${HEAD}[scrub]\nblocked_label = "other"`, token), {isAsked: false})
  expect(clash).toEqual({code: 1, output: expect.stringContaining('blocks the label "other"')})
  expect(pm.daemon.accounts.all()).toHaveLength(1)

  const path = proxyFiles(`${HEAD}[scrub]\nstrip_links = false\notp_patterns = ["theirs"]`, token)
  expect((await importInto(pm, path)).code).toBe(0)
  expect((await importInto(pm, path)).output).toContain('is already connected')
  expect(pm.daemon.seals.policy.scrub).toMatchObject({code_patterns: ['mine', 'theirs'], links: 'none'})
  expect((await pm.admin.call('account.list', {})).map(({access}) => access)).toEqual(['read-write', 'read-only'])
})

test('an account that the file spells with other dots keeps its sign-in, and gets its watched labels', async () => {
  const pm = await startPostmaster({accounts: [{email: 'annlee@gmail.com', access: 'read-write'}]})
  const token = pm.google.signIn('annlee@gmail.com', [scopes['read-only']])
  const config = `${HEAD.replace(ACCOUNT, 'Ann.Lee@gmail.com')}watch_labels = ["STARRED"]`
  expect((await importInto(pm, proxyFiles(config, token))).code).toBe(0)
  expect(await pm.admin.call('account.list', {})).toMatchObject([{access: 'read-write'}])
  expect(pm.daemon.seals.policy.accounts['annlee@gmail.com'].watch_labels).toEqual(['STARRED'])
})

test('a dead token leads to a new sign-in with the same client', async () => {
  const pm = await startPostmaster()
  const token = oldSignIn(pm.google)
  pm.google.account(ACCOUNT).revoke()
  const terminal = inTerminal(['import', 'gmail-proxy', proxyFiles(HEAD, token), '--home', pm.home.dir])
  await terminal.answer('passphrase', PASSPHRASE)
  await terminal.answer('with these settings?', '')
  await terminal.expect('no longer accepts')
  await terminal.answer('Sign in again, with', '')
  await fetch(await signInLink(terminal))
  expect(await terminal.exited, terminal.output()).toBe(0)
  expect(terminal.output()).not.toContain(token)
  expect((await pm.admin.call('account.list', {}))[1]).toMatchObject({email: ACCOUNT, client_id: 'old-client'})
})

test.each([
  [HEAD.replace('"old-secret"', '"old-secret'), /config.toml, line 3, column \d+/],
  [HEAD.replace('account =', 'acount ='), /gmail.account: is missing/],
  [`${HEAD}[scrub]\notp_patterns = ["a", "(?x) b"]`, /scrub.otp_patterns, item 2: is not an RE2 pattern/],
  [`${HEAD}[scrub]\notp_patterns = ["\\bcode"]`, /item 1: has a control character/],
  [HEAD.replace('\n\n', '\nsecrets_file = "gone.toml"\n'), /gone.toml does not exist/],
])('a mistake is named without repeating a secret: %#', async (config, cause) => {
  const {message, hint} = await loadProxyConfig(proxyFiles(config)).catch((error) => error)
  expect(message).toMatch(cause)
  expect(message + hint).not.toContain('old-secret')
})
