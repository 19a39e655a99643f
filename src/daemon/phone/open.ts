import type {Credentials} from '../../client/wire/areas/phone.js'
import type {Transport} from './transport.js'

/** Loads the service's library. Aborting `closed` ends the calls in flight. */
export async function openTransport(credentials: Credentials, closed: AbortSignal): Promise<Transport> {
  if (credentials.channel === 'slack') return new (await import('./slack/transport.js')).Slack(credentials, closed)
  return new (await import('./telegram/transport.js')).Telegram(credentials, closed)
}
