// npm run bench -- [PART…] [--seed N] [--mail PATH]. Times are medians, against the stand-in at 80 ms a call.
import {cpus} from 'node:os'
import {parseArgs} from 'node:util'
import {acting} from './acting.js'
import {dashboard} from './dashboard.js'
import {events} from './events.js'
import {growth} from './growth.js'
import {crowd, reading} from './reading.js'
import {scrubbing} from './scrubbing.js'
import {secrets} from './secrets.js'
import {large, small, starting} from './size.js'

const parts = {secrets, scrubbing, growth, reading, crowd, acting, starting, events, small, large, dashboard}
// A new seed by default, so that the figures come from mail that nothing was tuned to.
const options = {seed: {type: 'string', default: String(Date.now() % 1_000_000)}, mail: {type: 'string'}}
const {values, positionals} = parseArgs({options, allowPositionals: true})
const unknown = positionals.find((name) => !Object.hasOwn(parts, name))
if (unknown) throw new Error(`there is no part "${unknown}"; choose from ${Object.keys(parts).join(', ')}`)

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, seed ${values.seed}`)
for (const name of positionals.length > 0 ? positionals : Object.keys(parts))
  await parts[name](Number(values.seed), values.mail)
