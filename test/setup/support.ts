import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {homeAt} from '../../src/common/home.js'
import {scratchDir} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'

export const CLIENT = {clientId: '1234-abc.apps.googleusercontent.com', clientSecret: 'GOCSPX-test-secret'}
export const LONG_PASSPHRASE = 'correct horse battery'
export const DOWN = '\u001b[B'

export function clientJson(kind = 'installed') {
  const client = {client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: ['http://localhost']}
  return JSON.stringify({[kind]: client})
}

/** Visits the stand-in's consent page, and gives the address that the browser is sent on to. */
export async function consent(url) {
  return (await fetch(url, {redirect: 'manual'})).headers.get('location')
}

/** A person's own folder with a downloaded client, and no keyring, browser or sudo session to reach. */
export function newcomer() {
  const dir = scratchDir()
  const clientFile = join(dir, 'client secret.json')
  writeFileSync(clientFile, clientJson())
  const env = {HOME: dir, DBUS_SESSION_BUS_ADDRESS: `unix:path=${dir}/bus`, SUDO_USER: '', NO_COLOR: '1'}
  const home = homeAt(join(dir, 'pm'))
  return {dir, clientFile, env, home, run: (...args) => inTerminal([...args, '--home', home.dir], {env})}
}

export async function press(terminal, question, key) {
  await terminal.expect(question)
  terminal.type(key)
}

export async function choosePassphrase(terminal, passphrase = LONG_PASSPHRASE) {
  await terminal.answer('New passphrase', passphrase)
  await terminal.answer('The same again', passphrase)
}

export async function signInLink(terminal) {
  const [link] = await terminal.expect(/http:\S+\/o\/oauth2\/v2\/auth\S+(?=\s)/)
  await terminal.expect('paste the address ›')
  return link
}

/** Steps 2 and 3, up to the link. */
export async function reachSignIn(terminal, clientFile, email, access = '') {
  await terminal.answer('Client file', `'${clientFile}'`)
  await terminal.answer('Your Gmail address', email)
  await terminal.answer('What may the agent do?', access)
  return signInLink(terminal)
}

export async function declineOffers(terminal, {phone = true} = {}) {
  if (phone) await terminal.answer('Approve from your phone?', DOWN + DOWN)
  await terminal.answer('Have a model', '')
  await terminal.answer('Connect OpenClaw', '')
}
