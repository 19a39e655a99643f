import type {Daemon} from '../context.js'
import {ownerClock} from '../live/clock.js'
import {UNTIL_WOKEN} from '../live/loops.js'
import {Loop} from '../loop.js'

const TICK_MS = 20_000

interface Alarm {
  at: string | null
  /** The last day that has had its event. */
  day: string
}

function ring(daemon: Daemon): number {
  const {store, seals, events} = daemon
  if (!seals.policyIntact) return UNTIL_WOKEN
  const at = seals.policy.hook.brief_at
  const alarm = store.setting<Alarm>('', 'brief alarm') ?? {at: null, day: ''}
  const set = (day: string): void => store.setSetting<Alarm>('', 'brief alarm', {at, day})
  if (at === null) {
    if (alarm.at !== null) set(alarm.day)
    return UNTIL_WOKEN
  }
  const {day, time} = ownerClock(daemon)
  // A time that has already passed when the owner sets it is for tomorrow.
  if (alarm.at !== at) set(time > at ? day : '')
  else if (time >= at && day !== alarm.day) {
    store.transaction(() => {
      set(day)
      events.append('brief', 'all', {day})
    })
  }
  return TICK_MS
}

/** Makes one `brief` event a day. It reads the wall clock often, since a timer stands still while the machine sleeps. */
export function briefAlarm(daemon: Daemon): Loop {
  const loop = new Loop('the daily brief', daemon.log, () => ring(daemon))
  daemon.bus.on('seals', () => loop.wake())
  return loop
}
