// V8 compiles a function or a pattern when it first runs. Made-up mail pays for that, so that the first real one need not.
import {setTimeout as sleep} from 'node:timers/promises'
import {compileTriageRules} from '../mail/triage/rules.js'
import type {MailPart} from '../mail/types.js'
import type {Daemon} from './context.js'

/** Long enough for the first sync and the first /health. */
const AFTER_START_MS = 300
/** A pattern is interpreted at first, and compiled to machine code when it runs again. */
const ROUNDS = 2

const BILL = `Hello Ann,

Could you check invoice 4410? The amount due is $75.00, by 3 May 2030. Your order number is AB-20417.
It is at https://shop.example.com/orders/view?id=20417&ref=mail, or call +1 555 010 0199.

On Monday, Ann <ann@example.org> wrote:
> Thank you for the update on my account.`

/** No triage rule fits this early, so it runs them all. */
const NEWS = `<style>p {color: #333}</style><table><tr><td style="padding: 0"><p>Read 3 new stories for $5.</p>
<a href="https://example.com/stories?from=mail">More</a></table>`

/** A pattern is compiled once for Latin-1 text and once for any other. */
const ENDINGS = ['', ' —']

function sample(subject: string, mimeType: string, text: string): MailPart {
  const headers = {
    From: 'Shop <news@shop.example.com>',
    To: 'ann@example.org',
    Subject: subject,
    'Authentication-Results': 'mx.google.com; dkim=pass header.i=@shop.example.com; dmarc=pass header.from=example.com',
  }
  return {
    mimeType,
    headers: Object.entries(headers).map(([name, value]) => ({name, value})),
    body: {data: Buffer.from(text).toString('base64url')},
  }
}

/** Stores nothing, and lets requests in between one mail and the next. */
export async function warmUp({accounts, seals}: Daemon): Promise<void> {
  await sleep(AFTER_START_MS, undefined, {ref: false})
  const triage = compileTriageRules(seals.policy.triage)
  const samples = ENDINGS.flatMap((end) => [
    sample(`Your invoice${end}`, 'text/plain', BILL + end),
    sample(`This week${end}`, 'text/html', NEWS + end),
  ])
  for (const payload of Array.from({length: ROUNDS}, () => samples).flat()) {
    const checked = accounts.scrubbing.checker.check(payload)
    if (checked.verdict === 'shown')
      triage({mail: checked.mail, labelIds: [], date: Date.now(), isKnown: false, isPrivateAddress: false})
    await sleep(1, undefined, {ref: false})
  }
}
