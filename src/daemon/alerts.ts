import type {Alert} from '../client/wire/health.js'
import type {Bus} from './bus.js'
import type {Log} from './log.js'

/** What is wrong now and needs the owner. Health, the dashboard and the phone channels all show this list. */
export class Alerts {
  private readonly active = new Map<string, Alert>()

  constructor(
    private readonly bus: Bus,
    private readonly log: Log,
  ) {}

  /** The agent can read an alert, so it holds no mail text. Raising a standing one again does nothing. */
  raise(key: string, {message, hint}: {message: string; hint: string}): void {
    if (this.active.get(key)?.message === message) return
    const alert = {key, message, hint}
    this.active.set(key, alert)
    this.log('warn', message, {alert: key, hint})
    this.bus.emit('alert', {alert, active: true})
  }

  clear(key: string): void {
    const alert = this.active.get(key)
    if (!alert) return
    this.active.delete(key)
    this.bus.emit('alert', {alert, active: false})
  }

  list(): Alert[] {
    return [...this.active.values()]
  }
}
