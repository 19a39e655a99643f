import {existsSync, readdirSync, readFileSync, statSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {homeAt} from '../../src/common/home.js'
import {Vault} from '../../src/vault/vault.js'
import {cli, install, scratchDir, serveProcess, testGoogle} from '../support/harness.js'
import {codeMail, ids} from '../support/mail.js'

test('one daemon per home; a stale socket is replaced; SIGTERM finishes cleanly', async () => {
  const home = await install(await testGoogle())
  const first = await serveProcess(home)
  expect(statSync(home.apiSocket).mode & 0o777).toBe(0o660)
  expect(await cli(['serve', '--home', home.dir], {input: 'sandbox\n'})).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already running'),
  })
  expect((await first.get('/health')).body.status).toBe('ok')
  await first.kill('SIGKILL')
  expect(existsSync(home.apiSocket)).toBe(true)
  const second = await serveProcess(home)
  expect((await cli(['status', '--home', home.dir])).stdout).toContain('Mail is flowing')
  expect(await second.kill('SIGTERM')).toBe(0)
  expect(existsSync(home.apiSocket)).toBe(false)
})

test('neither SIGUSR1 nor a flag opens the inspector', async () => {
  const home = await install(await testGoogle())
  const served = await serveProcess(home)
  served.child.kill('SIGUSR1')
  for (let round = 0; round < 20; round++) expect((await served.get('/health')).status).toBe(200)
  expect(served.output()).not.toMatch(/debugger|inspector/i)
  for (const options of [{nodeArgs: ['--inspect=127.0.0.1:0']}, {env: {NODE_OPTIONS: '--inspect=127.0.0.1:0'}}]) {
    expect(await cli(['serve', '--sandbox'], options)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('inspector is on'),
    })
  }
})

test('no credential or mail text is in an answer, the log or a readable file, and the environment moves no endpoint', async () => {
  const google = await testGoogle()
  await google.account().deliver({subject: 'Lunch', text: 'Tiramisu at noon'})
  await google.account().deliver(codeMail())
  const home = await install(google)
  const {accounts, storeKey, macKey, auditKey} = (await Vault.open(home, 'sandbox')).contents
  const served = await serveProcess(home, [], {HTTP_PROXY: 'http://127.0.0.1:1', HTTPS_PROXY: 'http://127.0.0.1:1'})
  expect(ids(await served.get('/search'))).toHaveLength(1)
  google.intercept(() => ({status: 400, reason: 'badRequest', message: accounts[0].refreshToken}))
  const answers = [(await served.get('/search?q=x')).raw, (await served.get('/health')).raw]
  await served.kill('SIGKILL')
  const paths = readdirSync(home.dir, {recursive: true})
    .map((name) => join(home.dir, name))
    .filter((path) => statSync(path).isFile())
  const everything = [served.output(), ...answers, ...paths.map((path) => readFileSync(path, 'latin1'))].join('\n')
  for (const secret of [
    accounts[0].refreshToken,
    accounts[0].clientSecret,
    storeKey,
    macKey,
    auditKey,
    'Bearer',
    'Tiramisu',
    '482913',
  ]) {
    expect(everything).not.toContain(secret)
  }
  expect(paths.filter((path) => path !== home.policySource && statSync(path).mode & 0o077)).toEqual([])
})

test('a start that cannot succeed names the cause and the next step, and changes nothing', async () => {
  const home = await install(await testGoogle())
  const serve = async (input, ...args) => (await cli(['serve', '--home', home.dir, ...args], {input})).stderr
  const vault = readFileSync(home.vault, 'utf8')
  expect(await serve('not the passphrase\n')).toMatch(/passphrase is wrong\n.*Try again/)
  expect(await serve('')).toContain('needs the passphrase')
  expect(await serve('', '--sandbox')).toContain('holds a real vault')
  expect(readFileSync(home.vault, 'utf8')).toBe(vault)
  writeFileSync(home.store, 'not a database'.repeat(500))
  expect(await serve('sandbox\n')).toMatch(/store .* is damaged/)
  writeFileSync(home.vault, vault.replace(/"ciphertext": "..../, '"ciphertext": "AAAA'))
  expect(await serve('sandbox\n')).toMatch(/is damaged\n.*backup/)
  expect((await cli(['serve', '--home', join(scratchDir(), 'none')])).stderr).toContain('postmaster setup')
  expect((await cli(['serve', '--sandbox', '--home', `/tmp/${'x'.repeat(120)}`])).stderr).toMatch(
    /too long.*\n.*shorter/,
  )
  expect((await cli(['serve', '--sandbox', '--google-url', 'https://example.com'])).stderr).toContain('loopback')
})

test('the sandbox serves its samples, hides their codes, and keeps its state with --home', async () => {
  const home = homeAt(scratchDir())
  const served = await serveProcess(home, ['--sandbox'])
  const inbox = await served.get('/search?max=100')
  expect(ids(inbox).length).toBeGreaterThan(15)
  expect(inbox.raw).not.toMatch(/verification code/i)
  await served.post('/pause')
  await served.kill('SIGKILL')
  const again = await serveProcess(home, ['--sandbox'])
  expect((await again.get('/search')).body.code).toBe('PAUSED')
  await again.admin.call('resume', {})
  expect(ids(await again.get('/search?max=100'))).toEqual(ids(inbox))
})

test("the sandbox takes the user's own mail, a trial policy, or another stand-in", async () => {
  const folder = scratchDir()
  writeFileSync(join(folder, 'a.eml'), 'From: ann@example.org\r\nSubject: Mine\r\n\r\nHello')
  writeFileSync(join(folder, 'b.eml'), 'From: bob@example.net\r\nSubject: Blocked\r\n\r\nHello')
  const policy = join(scratchDir(), 'policy.json')
  writeFileSync(policy, '{"scrub": {"blocked_senders": ["example.net"]}, "gmail": {"units_per_minute": 3000}}')
  const own = await serveProcess(homeAt(scratchDir()), ['--sandbox', '--mail', folder, '--policy', policy])
  expect((await own.get('/search')).body.messages).toMatchObject([{subject: 'Mine'}])
  expect((await own.get('/health')).body.accounts[0].quota.limit).toBe(3000)

  const google = await testGoogle({email: 'other@example.net'})
  await google.account().deliver({subject: 'Elsewhere'})
  const other = await serveProcess(homeAt(scratchDir()), ['--sandbox', '--google-url', google.url])
  expect((await other.get('/search')).body.messages).toMatchObject([
    {subject: 'Elsewhere', account: 'other@example.net'},
  ])
})
