import {mapLimit} from '../../common/async.js'
import {Refusal} from '../../common/refusal.js'
import {triageQuestion} from '../../mail/triage/question.js'
import type {AdminHandlers, Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {listSince, watchedIds} from '../live/listing.js'
import {modelOf} from '../model/model.js'
import {CALLS_AT_ONCE, choicesOf} from './consultant.js'
import type {Triager} from './triager.js'

export function triageAdmin(daemon: Daemon, triager: Triager): AdminHandlers {
  const {accounts, gate, seals} = daemon
  const model = modelOf(daemon)
  const assertEnabled = (): void => {
    gate.assertOpen()
    if (triager.enabled) return
    throw new Refusal('DENIED', 'the policy turns triage off', 'Set triage.enabled with `postmaster policy edit`.')
  }
  return {
    'triage.choices': () => choicesOf(seals.policy),
    'triage.correct': ({account: email, id, ...change}, request) => {
      const account = accounts.get(email)
      request.note({account: account.email, ids: [id], ...change})
      return triager.correct(account, id, change)
    },
    'triage.list': ({account: email, since}) => {
      assertEnabled()
      return mapLimit(email ? [accounts.get(email)] : accounts.all(), 1, async (account) => {
        await account.sync.fresh()
        const ids = await listSince(account, ['INBOX', ...watchedIds(account)], since, urgency('agent'))
        return {account: account.email, ids, labels: triager.labeller.labels(account)}
      })
    },
    'triage.sort': async ({account: email, ids, dry_run}) => {
      assertEnabled()
      const account = accounts.get(email)
      await account.sync.fresh()
      const sorted = await mapLimit(ids, CALLS_AT_ONCE, (id) => triager.sortAgain(account, id, dry_run))
      return sorted.filter((mail) => mail !== undefined)
    },
    'triage.label': async ({account}, request) => {
      request.note({account})
      await triager.labeller.flush(accounts.get(account))
      assertEnabled()
      return null
    },

    'model.status': () => model.status,
    'model.set': async (settings, request) => {
      request.note({provider: settings.provider, model: settings.model})
      const {scrubText} = accounts.scrubbing.checker
      const sample = {
        from: scrubText('Ann <ann@example.org>'),
        subject: scrubText('Dinner on Friday?'),
        body: scrubText('I have a table for Friday at seven. Can you come?'),
        quotes: [],
      }
      const {importance, category} = await model.connect(
        settings,
        triageQuestion(sample, true, choicesOf(seals.policy)),
      )
      return {importance, category}
    },
    'model.clear': () => {
      model.disconnect()
      return null
    },
  }
}
