// A seeded soak on loopback: npm run soak -- [--minutes 10] [--seed 1]. It exits 1 if any promise was broken.

import {execFileSync} from 'node:child_process'
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {parseArgs} from 'node:util'
import {middle, residentMegabytes} from '../bench/stage.js'
import {AdminClient} from '../src/client/admin.js'
import {packagePath} from '../src/common/package.js'
import {HOUR_MS} from '../src/common/time.js'
import {startGoogle} from '../src/sandbox/google/server.js'
import {seeded} from '../test/support/generated-mail.js'
import {installAt, PASSPHRASE, spawnServe} from '../test/support/rig.js'
import {createActors} from './actors.js'
import {Ledger} from './ledger.js'

const {values} = parseArgs({options: {minutes: {type: 'string', default: '10'}, seed: {type: 'string', default: '1'}}})
const duration = Number(values.minutes) * 60_000
const MAX_GROWTH = 1.15
const GMAIL_FAULTS = [
  {status: 500},
  {status: 503},
  {status: 429, reason: 'rateLimitExceeded'},
  {status: 403, reason: 'rateLimitExceeded'},
  {status: 401, reason: 'authError'},
  'cut-before',
  'cut-after',
]

const random = seeded(Number(values.seed))
const ledger = new Ledger()
const dir = mkdtempSync(join(tmpdir(), 'pm-soak-'))
const clockFile = join(dir, 'clock')
const google = await startGoogle({latencyMs: 20})
const policy = {
  gmail: {units_per_minute: 1_000_000, poll_seconds: 1},
  limits: {drafts_per_hour: 10_000},
  approvals: {max_pending: 100},
}
const home = await installAt(join(dir, 'home'), google, {policy})
let served = null

async function serve() {
  const next = spawnServe(home, {
    nodeArgs: ['--import', packagePath('soak', 'clock.js')],
    env: {SOAK_CLOCK_FILE: clockFile},
  })
  next.exited.then(([code]) => {
    for (const line of next.output().split('\n')) ledger.inspect('the log', line)
    if (!next.child.killed || code) ledger.problem(`the daemon ended by itself: ${next.output().slice(-2000)}`)
  })
  await next.ready
  served = next
}

/** With a file size limit of zero, every write fails as on a full disk. */
function setDiskFull(full) {
  execFileSync('prlimit', ['--pid', String(served.child.pid), `--fsize=${full ? 0 : 'unlimited'}:unlimited`])
}

const upsets = {
  async 'kill -9'() {
    await served.kill('SIGKILL')
    await sleep(random.int(0, 2000))
    if (random.next() < 0.3) await upsets['expired cursor']()
    await serve()
  },
  async 'full disk'() {
    setDiskFull(true)
    await sleep(random.int(1000, 4000))
    setDiskFull(false)
  },
  'clock jump'() {
    writeFileSync(clockFile, String(random.int(-30, 72) * HOUR_MS))
    process.kill(served.child.pid, 'SIGUSR2')
  },
  'expired cursor': () => google.account().expireHistory(),
}

function gmailFault({method}) {
  const draw = random.next()
  if (draw > (method === 'drafts.send' ? 0.2 : 0.03)) return undefined
  ledger.count('Gmail faults')
  // Calls that may be large wait three minutes for an answer, which would only idle the run.
  return draw < 0.001 && !method.startsWith('drafts.') ? random.pick(['hang', 'hang-after']) : random.pick(GMAIL_FAULTS)
}

async function repeat(step, pauseMs, isOver) {
  while (!isOver()) {
    await step()
    await sleep(random.int(pauseMs / 2, pauseMs * 1.5))
  }
}

writeFileSync(clockFile, '0')
await serve()
await served.get('/health')
const admin = await AdminClient.connect(home, PASSPHRASE)
const actors = createActors({google, home, admin, ledger, random})
const start = performance.now()
const progress = () => (performance.now() - start) / duration
const isOver = () => progress() >= 1
const memory = []
let ended = false

async function upset() {
  // The second half has no kill, so that a leak has time to show.
  const name = random.pick(Object.keys(upsets).filter((kind) => kind !== 'kill -9' || progress() < 0.5))
  ledger.count(name)
  await upsets[name]()
  if (progress() > 0.6) memory.push(residentMegabytes(served.child.pid))
}

const mendGmail = google.intercept(gmailFault)
const listening = repeat(actors.listener, 200, () => ended)
await Promise.all([
  repeat(actors.sender, 200, isOver),
  ...[1, 2, 3].map(() => repeat(actors.reader, 150, isOver)),
  repeat(actors.drafter, 800, isOver),
  // Two, so that they sometimes approve the same card at once.
  ...[1, 2].map(() => repeat(actors.owner, 600, isOver)),
  repeat(upset, 5000, isOver),
])
mendGmail()
for (let waited = 0; ledger.missingEvents > 0 && waited < 120; waited++) await sleep(1000)

const audit = await admin.call('audit.verify', {})
if (!audit.intact) ledger.problem(`the audit chain broke: ${audit.problems}`)
ledger.checkEvents()
ledger.checkSends(google.account().sent())
const third = Math.ceil(memory.length / 3)
const [early, late] = [middle(memory.slice(0, third)), middle(memory.slice(-third))]
if (late > early * MAX_GROWTH) ledger.problem(`memory grew from ${Math.round(early)} MB to ${Math.round(late)} MB`)

ended = true
await served.kill('SIGTERM')
await Promise.all([listening, google.close()])
rmSync(dir, {recursive: true})
console.table({
  ...ledger.counts,
  'mails arrived': ledger.eventsByMail.size,
  'audit records': audit.records,
  'MB early': Math.round(early),
  'MB late': Math.round(late),
})
console.log(
  ledger.problems.length === 0
    ? `Seed ${values.seed}: every promise held.`
    : `Seed ${values.seed}: ${ledger.problems.length} problems.`,
)
process.exitCode = ledger.problems.length === 0 ? 0 : 1
