import {rmSync} from 'node:fs'
import {expect, it} from 'vitest'
import {ApiClient} from '../../src/client/api.js'
import {daemonFindings} from '../../src/client/findings.js'
import {sudoFinding} from '../../src/install/isolation.js'
import {cli, eventually, startPostmaster} from '../support/harness.js'
import {newcomer} from './support.js'

async function findingsOf({home}) {
  const api = new ApiClient(home)
  const findings = await daemonFindings(api, await api.call('GET /health', {}))
  for (const {level, fix} of findings) expect(Boolean(fix)).toBe(level !== 'ok')
  return Object.fromEntries(findings.map(({check, ...rest}) => [check, rest]))
}

it('finds a working installation well, but for the missing phone', async () => {
  const levels = Object.entries(await findingsOf(await startPostmaster())).map(([check, {level}]) => [check, level])
  expect(Object.fromEntries(levels)).toEqual({
    daemon: 'ok',
    'sign-in': 'ok',
    scopes: 'ok',
    'blocked label': 'ok',
    seals: 'ok',
    approvals: 'warning',
    model: 'note',
    reading: 'ok',
  })
})

it('names a revoked sign-in, a broken seal, a missing label and a pause, each with its fix', async () => {
  const pm = await startPostmaster({accounts: [{email: 'owner@example.com', access: 'read-only'}]})
  expect((await findingsOf(pm))['blocked label']).toMatchObject({level: 'warning'})
  pm.gmail.revoke()
  await eventually(async () => expect((await findingsOf(pm))['sign-in'].fix).toContain('account reauth'))
  rmSync(pm.home.compiledPolicy)
  expect((await findingsOf(pm)).seals).toMatchObject({level: 'problem', fix: expect.stringContaining('codegen')})
  await pm.post('/pause')
  expect((await findingsOf(pm)).reading.fix).toContain('resume')
})

it('sends someone with no installation to setup', async () => {
  const {home, env} = newcomer()
  const {code, stdout} = await cli(['doctor', '--json', '--home', home.dir], {env})
  expect([code, JSON.parse(stdout)]).toMatchObject([1, [{level: 'problem', fix: 'Run `postmaster setup`.'}]])
})

it.each([
  ['', 'ok'],
  ['    (ALL : ALL) ALL', 'ok'],
  ['    (root) NOPASSWD: /usr/bin/systemctl restart agent', 'warning'],
  ['    (ALL : ALL) ALL\n    (ALL) NOPASSWD: ALL', 'problem'],
  ['    env_reset, !authenticate\n\n    (ALL) ALL', 'problem'],
])('judges the sudo rules %j', (rules, level) => {
  expect(sudoFinding('The agent', rules).level).toBe(level)
})
