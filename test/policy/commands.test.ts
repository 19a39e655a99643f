import {copyFileSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, it} from 'vitest'
import {changePolicy} from '../../src/client/policy.js'
import {changeWhitelist} from '../../src/client/whitelist.js'
import {addEntry} from '../../src/policy/whitelist.js'
import {cli, install, scratchDir, startPostmaster, testGoogle} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {asOwner, rewrite} from './support.js'

const permitArchive = (text: string) => text.replace('{', '{"tiers": {"archive": "permitted"},')

describe('codegen', () => {
  it('signs what it showed, and only after a yes', async () => {
    const {home, daemon} = await startPostmaster()
    rewrite(home.policySource, permitArchive)
    const declined = await asOwner(home, 'codegen')
    await declined.press('Sign this policy', 'n')
    expect(await declined.exited).toBe(130)
    expect(daemon.seals.policy.tiers.archive).toBe('proof')

    const run = await asOwner(home, 'codegen')
    await run.expect(/gains:\s+\+ The agent may archive mail without asking/)
    rewrite(home.policySource, (text) => text.replace('"archive"', '"label"'))
    await run.press('with 1 gain for the agent', 'y')
    expect(await run.exited).toBe(0)
    expect(daemon.seals.policy.tiers).toMatchObject({archive: 'permitted', label: 'proof'})
  })

  it('names a mistake, also when no daemon is running', async () => {
    const home = await install(await testGoogle())
    writeFileSync(home.policySource, '{\n  "teirs": {}\n}')
    const run = await asOwner(home, 'codegen')
    await run.expect(/line 2, column 3: teirs: unknown key\s+Did you mean "tiers"/)
    expect(await run.exited).toBe(1)
  })

  it.each([
    ['edited', (home) => rewrite(home.compiledPolicy, (text) => text.replace('"trash": "denied"', '"trash": "proof"'))],
    ['older', (home, older) => writeFileSync(home.compiledPolicy, older)],
    ['swapped', async (home) => copyFileSync((await install(await testGoogle())).compiledPolicy, home.compiledPolicy)],
    ['missing, with its source', (home) => [home.compiledPolicy, home.policySource].map((path) => rmSync(path))],
  ])('repairs a compiled policy that is %s', async (_how, damage) => {
    const first = await startPostmaster()
    const older = readFileSync(first.home.compiledPolicy)
    await changePolicy(first.admin, [{path: ['tiers', 'trash'], set: 'denied'}])
    await damage(first.home, older)
    expect((await first.get('/search')).body.code).toBe('SEAL_BROKEN')
    const {home, get, daemon} = await first.restart()
    expect((await get('/search')).body.code).toBe('SEAL_BROKEN')

    const run = await asOwner(home, 'codegen')
    await run.expect('There is no difference')
    await run.press('Sign this policy?', 'y')
    expect(await run.exited).toBe(0)
    expect((await get('/search')).status).toBe(200)
    expect(daemon.seals.policy.tiers.trash).toBe('denied')
  })
})

it('policy edit opens the editor again after a mistake, and policy show has the result', async () => {
  const {home} = await startPostmaster()
  const editor = join(scratchDir(), 'editor.sh')
  writeFileSync(
    editor,
    `if grep -q deny "$1"; then t=denied; else t=deny; fi; echo '{"tiers": {"send": "'$t'"}}' > "$1"`,
  )
  const run = await asOwner(home, 'policy edit', {VISUAL: `sh ${editor}`})
  await run.expect('tiers.send')
  await run.press('Edit it again?', 'y')
  await run.press('Sign this policy', 'y')
  expect(await run.exited).toBe(0)
  expect((await cli(['policy', 'show', '--home', home.dir])).stdout).toContain('The agent may not: send mail')
})

describe('whitelist', () => {
  it('adds, lists and removes', async () => {
    const {home, daemon} = await startPostmaster()
    expect(await (await asOwner(home, 'whitelist add Ann@Example.org example.org --expires 30d')).exited).toBe(0)
    const days = daemon.seals.whitelist.entries.map(({expires_at}) =>
      Math.round((expires_at - Date.now()) / 86_400_000),
    )
    expect(days).toEqual([30, 30])
    await (await asOwner(home, 'whitelist remove ann@example.org')).expect('Its domain is listed')
    await (await asOwner(home, 'whitelist list')).expect(/approval:\s+anyone at example.org \(until/)
  })

  it('refuses a public domain before it asks for the passphrase', async () => {
    const run = inTerminal(['whitelist', 'add', 'gmail.com', '--home', scratchDir()])
    await run.expect('anyone can get an address at gmail.com')
    expect(await run.exited).toBe(1)
  })

  it('counts for nothing once altered, and signing again asks about each strange entry', async () => {
    const {home, admin, daemon, get} = await startPostmaster()
    const add = (address) => changeWhitelist(admin, (list) => addEntry(list, address))
    await add('ann@example.com')
    rewrite(home.whitelist, (text) => text.replace('[', '["thief@example.net", "gmail.com", "bob@example.com",'))
    expect((await get('/health')).body.problems).toMatchObject([{hint: expect.stringContaining('whitelist sign')}])
    expect(daemon.seals.whitelist.entries).toEqual([])
    await expect(add('cat@example.com')).rejects.toMatchObject({code: 'SEAL_BROKEN'})

    const run = await asOwner(home, 'whitelist sign')
    await run.expect(/Left out.*gmail.com/)
    await run.expect('thief@example.net was NOT signed by you')
    await run.press('Go through these 2?', 'y')
    await run.answer('send to thief@example.net without approval?', '')
    await run.press('send to bob@example.com without approval?', 'y')
    await run.press('Sign this whitelist?', 'y')
    expect(await run.exited).toBe(0)
    expect(daemon.seals.whitelist.entries.map(({recipient}) => recipient)).toEqual([
      'ann@example.com',
      'bob@example.com',
    ])
    expect((await get('/health')).body.problems).toEqual([])
  })
})

it.each([
  'codegen',
  'policy edit',
  'policy review',
  'whitelist add a@example.com',
  'whitelist remove a@example.com',
  'whitelist list',
  'whitelist sign',
])('%s needs a terminal', async (command) =>
  expect((await cli([...command.split(' '), '--home', scratchDir()])).code).toBe(2),
)
