// Holds the tokens of Postmaster's own Slack app. Socket Mode payloads are unsigned: the connection vouches for them.
import {SocketModeClient} from '@slack/socket-mode'
import {
  type Logger,
  LogLevel,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type WebClientOptions,
} from '@slack/web-api'
import type {Credentials} from '../../../client/wire/areas/phone.js'
import {within} from '../../../common/async.js'
import type {Drawing} from '../page.js'
import {timing} from '../timing.js'
import {ChannelError, type Identity, type Listener, type Transport} from '../transport.js'
import {escapeText, SLACK_ROOM, slackBlocks} from './blocks.js'
import {blockActions, clickOf, saidOf} from './payloads.js'

const RECONNECT = 'The owner checks the Slack app, then runs `postmaster connect slack`.'
const NEEDS_OWNER = /auth|token|scope|account_inactive|channel|archived|restricted|messages_tab/
const BAD_CONTENT = /blocks|too_long|too_large|invalid_arguments/
const GONE = /^(message_not_found|cant_update_message|edit_window_closed|thread_not_found|cannot_reply_to_message)$/

/** The libraries log whole payloads, and URLs with a ticket in them. */
const silent: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
}

function explain(error: unknown, token: string): ChannelError {
  if (error instanceof WebAPIRateLimitedError) {
    return new ChannelError('outage', 'Slack asked Postmaster to slow down', 'Wait a moment.', error.retryAfter)
  }
  // A reply that is not JSON arrives here whole, so only the form of a Slack error code is repeated.
  const code = error instanceof WebAPIPlatformError && /^[a-z_]{1,50}$/.exec(error.data.error)?.[0]
  if (!code) return new ChannelError('outage', 'Slack cannot be reached')
  if (GONE.test(code)) return new ChannelError('gone', `Slack no longer has the message (${code})`)
  if (BAD_CONTENT.test(code)) return new ChannelError('content', `Slack refused a message (${code})`)
  if (NEEDS_OWNER.test(code)) return new ChannelError('setup', `Slack refused the ${token} (${code})`, RECONNECT)
  return new ChannelError('outage', `Slack failed (${code})`)
}

function call<T>(work: Promise<T>, token: string = 'bot token'): Promise<T> {
  return work.catch((error) => Promise.reject(explain(error, token)))
}

export class Slack implements Transport {
  readonly room = SLACK_ROOM
  private readonly web: WebClient

  constructor(
    private readonly credentials: Extract<Credentials, {channel: 'slack'}>,
    closed: AbortSignal,
  ) {
    this.web = new WebClient(credentials.botToken, this.options(closed))
  }

  async identify(): Promise<Identity> {
    const {user = '', team_id = ''} = await call(this.web.auth.test())
    await call(this.web.apps.connections.open({token: this.credentials.appToken}), 'app-level token')
    return {bot: user, team: team_id}
  }

  async listen(listener: Listener, signal: AbortSignal): Promise<void> {
    // The library's own reconnection ends the process with an unhandled rejection when the network is down.
    const socket = new SocketModeClient({
      appToken: this.credentials.appToken,
      autoReconnectEnabled: false,
      logger: silent,
      clientOptions: this.options(signal),
    })
    const hangUp = (): void => void socket.disconnect()
    const ended = new Promise((resolve) => socket.once('disconnected', resolve))
    socket.on('slack_event', ({ack, body}: {ack(): Promise<void>; body: unknown}) => {
      ack().catch(() => {})
      this.deliver(body, listener)
    })
    signal.addEventListener('abort', hangUp)
    try {
      const noHello = (): never => {
        throw new Error('no hello')
      }
      await call(within(timing.call, socket.start(), noHello), 'app-level token')
      listener.connected()
      await ended
    } finally {
      signal.removeEventListener('abort', hangUp)
      hangUp()
    }
  }

  async post(channel: string, drawing: Drawing, parent?: string): Promise<string> {
    const message = {channel, text: escapeText(drawing.preview ?? drawing.heading), blocks: slackBlocks(drawing)}
    const literal = {mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false} as const
    const {ts = ''} = await call(this.web.chat.postMessage({...message, ...literal, thread_ts: parent}))
    return ts
  }

  /** An update cannot turn link previews off, so its `text` holds none of the mail. */
  async edit(channel: string, ts: string, drawing: Drawing): Promise<void> {
    await call(this.web.chat.update({channel, ts, text: escapeText(drawing.heading), blocks: slackBlocks(drawing)}))
  }

  private deliver(payload: unknown, listener: Listener): void {
    const said = saidOf(payload)
    if (said) listener.receive(said)
    const {data} = blockActions.safeParse(payload)
    if (!data) return
    const click = clickOf(data)
    const answer = (text?: string): void => {
      if (text) this.web.chat.postEphemeral({channel: click.chat, user: click.user, text}).catch(() => {})
    }
    listener.receive({...click, answer})
  }

  /** Retries and waits are the outbox's job, which knows what is still worth sending. */
  private options(signal: AbortSignal): WebClientOptions {
    return {
      slackApiUrl: `${this.credentials.url ?? 'https://slack.com'}/api/`,
      logger: silent,
      retryConfig: {retries: 0},
      rejectRateLimitedCalls: true,
      fetch: (url, init) =>
        fetch(url, {...(init as RequestInit), signal: AbortSignal.any([signal, AbortSignal.timeout(timing.call)])}),
    }
  }
}
