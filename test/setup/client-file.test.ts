import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {pathToFileURL} from 'node:url'
import {afterEach, expect, it, vi} from 'vitest'
import {readClient} from '../../src/ui/wizard/client-file.js'
import {readRedirect} from '../../src/ui/wizard/redirect.js'
import {scratchDir} from '../support/harness.js'
import {refusalOf} from '../support/refusal.js'
import {CLIENT, clientJson} from './support.js'

afterEach(() => vi.unstubAllEnvs())

function saved(content, name = 'client.json') {
  const dir = scratchDir()
  vi.stubEnv('HOME', dir)
  writeFileSync(join(dir, name), content)
  return join(dir, name)
}

it.each([
  ['as it is', (path) => path],
  ['dragged in on macOS', (path) => `${path.replace(/[ ()']/g, '\\$&')} `],
  ['dragged in on GNOME', (path) => `'${path.replaceAll("'", "'\\''")}' `],
  ['in double quotes', (path) => `"${path}"`],
  ['as an address', (path) => pathToFileURL(path).href],
  ['from ~', () => "~/Ann's client (1).json"],
  ['as its content', () => clientJson()],
])('finds the file %s', (_how, type) => {
  expect(readClient(type(saved(clientJson(), "Ann's client (1).json")))).toEqual(CLIENT)
})

it('reads it as an editor saves it', () => {
  const pretty = JSON.stringify(JSON.parse(clientJson()), null, 2).replaceAll('\n', '\r\n')
  expect(readClient(saved(`\uFEFF${pretty}\r\n`))).toEqual(CLIENT)
})

it.each([
  [clientJson('web'), '"Web application"'],
  [JSON.stringify({type: 'service_account', private_key: CLIENT.clientSecret}), 'service-account key'],
  [JSON.stringify({type: 'authorized_user', refresh_token: CLIENT.clientSecret}), 'saved sign-in'],
  [JSON.stringify({installed: {client_id: CLIENT.clientId}}), 'has no secret'],
  [clientJson().slice(0, -10), 'not valid JSON'],
  ['', 'not valid JSON'],
  ['null', 'no OAuth client'],
  ['['.repeat(60_000), 'not valid JSON'],
  [' '.repeat(70_000), 'not a small file'],
])('names what is wrong with a file, without repeating it (%#)', (content, cause) => {
  const {message, hint} = refusalOf(() => readClient(saved(content)))
  expect(message).toContain(cause)
  expect(message + hint).not.toContain(CLIENT.clientSecret)
})

it('names a missing file and a folder', () => {
  expect(refusalOf(() => readClient(join(scratchDir(), 'none'))).message).toBe('there is no such file')
  expect(refusalOf(() => readClient(scratchDir())).message).toContain('is a folder')
})

it.each([
  'http://127.0.0.1:4999/?state=S&code=4%2Fabc&scope=x',
  '127.0.0.1:4999/?state=S&code=4/abc',
  ' "http://127.0.0.1:4999/?state=S&code=4/abc" ',
  'http://127.0.0.1:4999/\\?state\\=S\\&code\\=4/abc',
])('reads the pasted address %s', (address) => {
  expect(readRedirect(address, 'S').get('code')).toBe('4/abc')
  expect(readRedirect(address, 'other')).toContain('another attempt')
})
