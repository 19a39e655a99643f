// Holds the token of Postmaster's own Telegram bot. It is part of every URL, so no error of the library leaves here.
import {Api, GrammyError} from 'grammy'
import type {CallbackQuery, Message, Update} from 'grammy/types'
import type {Credentials} from '../../../client/wire/areas/phone.js'
import type {Drawing} from '../page.js'
import {timing} from '../timing.js'
import {
  ChannelError,
  type Click,
  type Identity,
  type Incoming,
  type Listener,
  type Said,
  type Transport,
} from '../transport.js'
import {TELEGRAM_ROOM, telegramMessage} from './message.js'

/** grammy declares the signal of a polyfill, and takes Node's own. */
type Signal = Parameters<Api['getMe']>[0]

const POLL_SECONDS = 25
const RECONNECT = 'The owner checks the bot with @BotFather, then runs `postmaster connect telegram`.'

function explain(error: unknown): ChannelError {
  if (!(error instanceof GrammyError)) return new ChannelError('outage', 'Telegram cannot be reached')
  const {error_code: status, description, parameters} = error
  if (status === 429) {
    const wait = parameters.retry_after
    return new ChannelError('outage', 'Telegram asked Postmaster to slow down', 'Wait a moment.', wait)
  }
  if (status === 401 || status === 404) return new ChannelError('setup', 'Telegram refused the bot token', RECONNECT)
  if (status === 409) {
    const hint = 'Postmaster needs a bot of its own. The owner makes one and runs `postmaster connect telegram`.'
    return new ChannelError('setup', 'another program receives the messages of this Telegram bot', hint)
  }
  if (status === 403 || parameters.migrate_to_chat_id || /chat not found|not enough rights/i.test(description)) {
    const hint = 'The owner unblocks the bot in Telegram, or runs `postmaster connect telegram`.'
    return new ChannelError('setup', 'the Telegram bot may no longer write to its chat', hint)
  }
  if (status !== 400) return new ChannelError('outage', `Telegram failed (${Number(status)})`)
  return /message to edit not found|can't be edited|MESSAGE_ID_INVALID/i.test(description)
    ? new ChannelError('gone', 'Telegram no longer has the message')
    : new ChannelError('content', 'Telegram refused a message')
}

function call<T>(work: Promise<T>): Promise<T> {
  return work.catch((error) => Promise.reject(explain(error)))
}

/** A forwarded message, or one made by an inline bot, is somebody else's words. */
function saidOf(message: Message): Said | undefined {
  if (!message.from || message.from.is_bot || message.forward_origin || message.via_bot) return undefined
  return {
    kind: 'said',
    user: String(message.from.id),
    team: '',
    chat: String(message.chat.id),
    message: String(message.message_id),
    parent: message.reply_to_message?.message_id.toString(),
    text: message.text ?? message.caption ?? '',
    direct: message.chat.type === 'private',
  }
}

export class Telegram implements Transport {
  readonly room = TELEGRAM_ROOM
  private readonly api: Api
  private readonly poller: Api
  private readonly closed: Signal
  private offset?: number

  constructor({botToken, url}: Extract<Credentials, {channel: 'telegram'}>, closed: AbortSignal) {
    const timeoutSeconds = timing.call / 1000
    this.api = new Api(botToken, {apiRoot: url, timeoutSeconds})
    this.poller = new Api(botToken, {apiRoot: url, timeoutSeconds: timeoutSeconds + POLL_SECONDS})
    this.closed = closed as Signal
  }

  async identify(): Promise<Identity> {
    return {bot: (await call(this.api.getMe(this.closed))).username, team: ''}
  }

  /** The first poll does not wait, so that a working connection is known at once. */
  async listen(listener: Listener, signal: AbortSignal): Promise<void> {
    for (let timeout = 0; !signal.aborted; timeout = POLL_SECONDS) {
      const request = {offset: this.offset, timeout, allowed_updates: ['message', 'callback_query'] as const}
      const updates = await call(this.poller.getUpdates(request, signal as Signal))
      listener.connected()
      // After a quiet week Telegram may number its updates anew, below an offset that was kept.
      this.offset = undefined
      for (const update of updates) {
        this.offset = update.update_id + 1
        const incoming = this.incomingOf(update)
        if (incoming) listener.receive(incoming)
      }
    }
  }

  async post(chat: string, drawing: Drawing, parent?: string): Promise<string> {
    const {text, ...rest} = telegramMessage(drawing)
    const reply_parameters = parent ? {message_id: Number(parent), allow_sending_without_reply: true} : undefined
    const sent = await call(this.api.sendMessage(chat, text, {...rest, reply_parameters}, this.closed))
    return String(sent.message_id)
  }

  async edit(chat: string, message: string, drawing: Drawing): Promise<void> {
    const {text, ...rest} = telegramMessage(drawing)
    await this.api.editMessageText(chat, Number(message), text, rest, this.closed).catch((error) => {
      if (!(error instanceof GrammyError && /not modified/.test(error.description))) throw explain(error)
    })
  }

  private incomingOf({message, callback_query}: Update): Incoming | undefined {
    return message ? saidOf(message) : callback_query && this.clickOf(callback_query)
  }

  private clickOf({id, from, message, data = ''}: CallbackQuery): Click {
    return {
      kind: 'click',
      user: String(from.id),
      team: '',
      chat: String(message?.chat.id),
      message: String(message?.message_id),
      token: data,
      answer: (text) => void this.api.answerCallbackQuery(id, {text, show_alert: !!text}, this.closed).catch(() => {}),
    }
  }
}
