import {tally} from '../corpus/score.js'
import {loadTemplates} from '../corpus/templates.js'
import {createChecker} from '../src/mail/check.js'
import {defaultPolicy} from '../src/policy/defaults.generated.js'
import {report} from './stage.js'

const DRAWS = 10

const share = (count, of) => `${count} of ${of} (${((100 * count) / of).toFixed(1)}%)`

/** How well secrets are told from the rest, in mail that the model never learnt from. */
export function secrets(seed) {
  const {secret, stray, ordinary} = tally(createChecker(defaultPolicy.scrub), loadTemplates('held-out'), seed, DRAWS)
  const leaked = ({leaked, mails}) => ({leaked: share(leaked, mails)})
  const withheld = ({withheld, mails}) => ({withheld: share(withheld, mails)})
  const lost = ({lost, facts}) => ({'facts lost': share(lost, facts)})
  report('Mail sent to carry a secret', {...leaked(secret), ...withheld(secret)})
  report('Other mail with a secret in it', {...leaked(stray), ...withheld(stray), ...lost(stray)})
  report('Ordinary mail', {...withheld(ordinary), ...lost(ordinary)})
}
