import {unescape as percentDecode} from 'node:querystring'
import type {HookSettings} from '../../client/wire/areas/live.js'
import {Refusal} from '../../common/refusal.js'
import {serviceUrl} from '../live/outbound.js'

/** OpenClaw puts what `/hooks/wake` gets into the agent's main conversation, as trusted text. */
export function checkedHook(settings: HookSettings): HookSettings {
  const {origin, pathname} = serviceUrl(settings.url, "the hook's address")
  const path = pathname.split('/').filter(Boolean)
  const words = percentDecode(pathname)
    .toLowerCase()
    .match(/[\w-]+/g)
  if (words?.at(-1) === 'wake') {
    const hint = 'Use /hooks/agent, which starts an isolated run.'
    throw new Refusal('BAD_REQUEST', 'the hook may not be /hooks/wake, because the agent trusts its text', hint)
  }
  const isBare = path.length === 0 || path.join('/') === 'hooks'
  return {...settings, url: `${origin}/${isBare ? 'hooks/agent' : path.join('/')}`}
}
