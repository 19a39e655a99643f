// The Google that a sandbox talks to: the built-in stand-in, or another one on loopback.
import {loopbackOrigin} from '../common/loopback.js'
import {isRefusal, Refusal} from '../common/refusal.js'
import {GmailClient} from '../daemon/gmail/client.js'
import {urgency} from '../daemon/gmail/quota.js'
import type {Log} from '../daemon/log.js'
import type {Mailbox} from './google/server.js'

export const SANDBOX_CLIENT = {clientId: 'sandbox', clientSecret: 'sandbox'}

const ARRIVAL_EVERY_MS = 20_000

export interface SandboxGoogle {
  url: string
  email: string
  refreshToken: string
  close(): Promise<void>
}

export async function otherGoogle(googleUrl: string): Promise<SandboxGoogle> {
  const url = loopbackOrigin(googleUrl, '--google-url')
  const refreshToken = 'sandbox'
  const gmail = new GmailClient(
    {email: 'the sandbox', refreshToken, ...SANDBOX_CLIENT},
    url,
    () => Number.POSITIVE_INFINITY,
  )
  try {
    const email = (await gmail.sendAs(urgency('sync', 5000))).find(({isPrimary}) => isPrimary)?.sendAsEmail
    if (email) return {url, email: email.toLowerCase(), refreshToken, close: async () => {}}
  } catch (error) {
    if (!isRefusal(error)) throw error
  } finally {
    gmail.close()
  }
  throw new Refusal(
    'GMAIL_UNAVAILABLE',
    `the stand-in at ${url} gave no primary send-as address`,
    'Check that it is running, and that it accepts the refresh token `sandbox` at /token.',
  )
}

/** Returns the function that stops the later samples from arriving. */
async function fill(mailbox: Mailbox, paths: string[] | undefined, log: Log): Promise<() => void> {
  if (paths) {
    const {loaded, skipped} = await (await import('./google/load.js')).loadMail(mailbox, paths)
    for (const {file, refusal} of skipped) log('warn', 'a file was skipped', {file, cause: refusal.message})
    log('info', 'mail loaded', {mails: loaded})
    return () => {}
  }
  const {loadSamples, deliverNextSample} = await import('./samples/index.js')
  loadSamples(mailbox)
  const timer = setInterval(async () => (await deliverNextSample(mailbox)) ?? clearInterval(timer), ARRIVAL_EVERY_MS)
  return () => clearInterval(timer)
}

export async function builtInGoogle(options: {
  mail?: string[]
  stateFile?: string
  unitsPerMinute?: number
  log: Log
}): Promise<SandboxGoogle> {
  const {mail, stateFile, unitsPerMinute, log} = options
  const {startGoogle} = await import('./google/server.js')
  // Private: its port is open to every local user, and it serves `--mail` unscrubbed.
  const google = await startGoogle({private: true, stateFile, unitsPerMinute})
  try {
    const stopArrivals = await fill(google.account(), mail, log)
    const close = (): Promise<void> => {
      stopArrivals()
      return google.close()
    }
    return {url: google.url, email: google.account().email, refreshToken: google.signIn(), close}
  } catch (error) {
    await google.close()
    throw error
  }
}
