// Learns who the owner is. Anyone can write to a bot, but only the owner sees the code in their terminal.
import {setTimeout as sleep} from 'node:timers/promises'
import type {Credentials} from '../../client/wire/areas/phone.js'
import {Refusal} from '../../common/refusal.js'
import {randomKey} from '../../vault/keys.js'
import {equalInConstantTime} from '../../vault/mac.js'
import type {Core} from '../context.js'
import type {Connection} from './connections.js'
import {isFirstReceipt, receiptOf} from './ledger.js'
import {openTransport} from './open.js'
import {timing} from './timing.js'
import {faultOf, type Incoming, type Said, type Transport} from './transport.js'

/** A phone's keyboard changes case and spacing, and Telegram's link sends `/start CODE`. */
function bare(text: string): string {
  return text
    .replace(/^\/start(@\w+)?/, '')
    .replace(/[^a-z0-9]/gi, '')
    .toUpperCase()
}

async function firstMatch(
  transport: Transport,
  matches: (said: Said) => boolean,
  signal: AbortSignal,
): Promise<Said | undefined> {
  const found = new AbortController()
  const over = AbortSignal.any([signal, found.signal])
  let match: Said | undefined
  const receive = (incoming: Incoming): void => {
    if (match || incoming.kind !== 'said' || !matches(incoming)) return
    match = incoming
    found.abort()
  }
  while (!over.aborted) {
    await transport.listen({connected() {}, receive}, over).catch((error) => {
      if (faultOf(error) === 'setup') throw error
    })
    await sleep(timing.betweenWrites, undefined, {signal: over}).catch(() => {})
  }
  return match
}

/** Waits for the code. Its sender becomes the owner, and the chat that it came in gets the cards. */
export async function pair(
  core: Core,
  credentials: Credentials,
  code: string,
  cancelled: AbortSignal,
): Promise<Connection> {
  const patience = new AbortController()
  const timer = setTimeout(() => patience.abort(), timing.pairing)
  const signal = AbortSignal.any([cancelled, patience.signal])
  try {
    const transport = await openTransport(credentials, signal)
    const {team} = await transport.identify()
    const isOwner = (said: Said): boolean => said.team === team && equalInConstantTime(bare(said.text), bare(code))
    const said = await firstMatch(transport, isOwner, signal)
    if (!said) {
      throw new Refusal(
        'CANCELLED',
        'the code did not arrive within ten minutes',
        'Run the command again for a new one.',
      )
    }
    const {user: owner, chat, direct, message} = said
    const connection = {id: randomKey(), credentials, team, owner, chat, direct}
    // Telegram delivers the code once more, since no later poll has confirmed it.
    isFirstReceipt(core, receiptOf(connection, message))
    return connection
  } finally {
    clearTimeout(timer)
  }
}
