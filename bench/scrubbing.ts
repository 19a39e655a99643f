import {createChecker} from '../src/mail/check.js'
import {readMailFiles} from '../src/mail/raw/files.js'
import {toPayload} from '../src/mail/raw/payload.js'
import {defaultPolicy} from '../src/policy/defaults.generated.js'
import {startGoogle} from '../src/sandbox/google/server.js'
import {anyMail, seeded} from '../test/support/generated-mail.js'
import {report} from './stage.js'

async function* generated(seed) {
  const random = seeded(seed)
  const google = await startGoogle()
  for (const id of google.account().seed(700, () => anyMail(random, 0.1)))
    yield {raw: await google.account().message(id).source.raw()}
  await google.close()
}

/** On the mail under `--mail`, or else on generated mail. The first pass includes the compiler's warming up. */
export async function scrubbing(seed, mailPath) {
  const payloads = []
  for await (const {raw} of mailPath ? readMailFiles([mailPath]) : generated(seed))
    payloads.push((await toPayload(raw)).payload)
  const checker = createChecker(defaultPolicy.scrub)
  const pass = () => {
    const start = performance.now()
    for (const payload of payloads) checker.check(payload)
    return `${Math.round(payloads.length / ((performance.now() - start) / 1000))} a second`
  }
  report(`Screen and scrub ${payloads.length} mails`, {'first pass': pass(), second: pass()})
}
