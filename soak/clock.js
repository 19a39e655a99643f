// Preloaded into the daemon: moves its wall clock to the offset in SOAK_CLOCK_FILE at start and at each SIGUSR2.
import {readFileSync} from 'node:fs'

const RealDate = Date
let offset = 0
const readOffset = () => {
  offset = Number(readFileSync(process.env.SOAK_CLOCK_FILE, 'utf8'))
}
const now = () => RealDate.now() + offset

readOffset()
process.on('SIGUSR2', readOffset)
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, key) => (key === 'now' ? now : target[key]),
})
