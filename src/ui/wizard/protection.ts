// The questions that decide what stands between the agent and the credentials.
import {isRefusal, Refusal} from '../../common/refusal.js'
import {ask, askPassphrase, confirm} from '../ask.js'
import {bullets, line, refused, say, warn} from './say.js'

const PASSPHRASE_TRIES = 3

export function cancelled(hint: string = 'Nothing was changed.'): Refusal {
  return new Refusal('CANCELLED', 'cancelled', hint)
}

export function choose<T>(message: string, choices: [title: string, value: T][]): Promise<T> {
  return ask({
    type: 'select',
    message,
    hint: '↑ ↓ and Enter',
    choices: choices.map(([title, value]) => ({title, value})),
  })
}

export function askMode(): Promise<'service' | 'foreground'> {
  say('Postmaster keeps your Gmail sign-in away from your agent. It can run in two ways:')
  bullets([
    'As a service, under its own user. No agent without root can read its keys or change it, and it starts at boot. Installing it takes sudo.',
    'In the foreground, as you, in a terminal that stays open.',
  ])
  line()
  return choose('How should it run?', [
    ['As a service (recommended)', 'service'],
    ['In the foreground', 'foreground'],
  ])
}

export async function acceptForeground(): Promise<void> {
  line()
  warn(
    'In the foreground, an agent that runs under your own user cannot read the vault, but it could change the program and catch your passphrase. One under another user or in a container cannot. You can move to the service later, with `postmaster install`.',
  )
  if (!(await confirm('Run in the foreground all the same?'))) throw cancelled()
}

/** No user at all means a container, which is given the socket instead. */
export async function askAgentUsers(owner: string, exists: (name: string) => boolean): Promise<string[]> {
  const where = await choose('Which user does your agent run as?', [
    [`This one (${owner})`, 'owner'],
    ['Another user on this machine', 'other'],
    ['It runs in a container', 'container'],
  ])
  if (where !== 'other') return where === 'owner' ? [owner] : []
  const validate = (name: string): true | string => exists(name.trim()) || 'There is no such user here.'
  return [(await ask<string>({type: 'text', message: "The agent's user name", validate})).trim()]
}

export async function acceptRootAgent(): Promise<void> {
  warn(
    "An agent that runs as root can read the service's key, so it can reach your mail unscrubbed and send without approval. Postmaster then guards only against its mistakes. Give the agent a user of its own if you can.",
  )
  if (!(await confirm('Go on all the same?'))) throw cancelled()
}

export async function acceptNoKeyring(): Promise<void> {
  warn(
    'The OS keyring did not keep a test secret: there is none here, or it is locked, as it often is over SSH. The passphrase alone can lock the vault; a stolen copy is then only as safe as the passphrase is long.',
  )
  if (await confirm('Go on with the passphrase alone?', true)) return
  throw cancelled('Unlock the keyring (on macOS, `security unlock-keychain`) and run the command again.')
}

export async function askNewPassphrase(minLength: number): Promise<string> {
  line()
  say(
    `Choose a passphrase of ${minLength} characters or more. It proves that you are the owner whenever you approve or change something, so keep it where the agent cannot read it. It cannot be recovered.`,
  )
  for (;;) {
    const passphrase = await askPassphrase('New passphrase')
    // The Enter that people add after an earlier y.
    if (passphrase === '') continue
    if (passphrase.length < minLength) warn(`That is shorter than ${minLength} characters. A few words work well.`)
    else if (passphrase === (await askPassphrase('The same again'))) return passphrase
    else warn('The two differ.')
  }
}

/** Asks for the existing passphrase, forgiving a slip or two. */
export async function withPassphrase<T>(use: (passphrase: string) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await use(await askPassphrase())
    } catch (error) {
      if (!isRefusal(error, 'WRONG_PASSPHRASE') || tries === PASSPHRASE_TRIES) throw error
      refused(error)
    }
  }
}
