// All that the shared part needs of a chat service. Only a transport touches a token or a library's error.
import {Refusal} from '../../common/refusal.js'
import type {Drawing} from './page.js'

interface Origin {
  user: string
  /** The Slack workspace of both the chat and the user. Empty on Telegram, and when the two differ. */
  team: string
  chat: string
  message: string
}

export interface Click extends Origin {
  kind: 'click'
  token: string
  /** Tells only the person who clicked. It never fails. */
  answer(text?: string): void
}

export interface Said extends Origin {
  kind: 'said'
  text: string
  /** The message whose thread this is in, or which it replies to. */
  parent?: string
  direct: boolean
}

export type Incoming = Click | Said

export interface Listener {
  connected(): void
  receive(incoming: Incoming): void
}

export interface Identity {
  bot: string
  team: string
}

export interface Transport {
  /** How many characters of lines fit in one message. */
  room: number
  identify(): Promise<Identity>
  /** Lasts as long as one connection does, or until `signal` is aborted. */
  listen(listener: Listener, signal: AbortSignal): Promise<void>
  /** Returns the message's id. */
  post(chat: string, drawing: Drawing, parent?: string): Promise<string>
  edit(chat: string, message: string, drawing: Drawing): Promise<void>
}

/** `setup` needs the owner; `content` is about one message, and `gone` says that it was deleted. */
export type Fault = 'outage' | 'setup' | 'content' | 'gone'

/** Stands in for a library's error, which can carry a token or a mail's text. */
export class ChannelError extends Refusal {
  constructor(
    readonly fault: Fault,
    message: string,
    hint: string = 'Check the network. Postmaster keeps trying.',
    retryAfterSeconds?: number,
  ) {
    super('SERVICE_FAILED', message, hint, retryAfterSeconds)
  }
}

export function faultOf(error: unknown): Fault {
  return error instanceof ChannelError ? error.fault : 'outage'
}
