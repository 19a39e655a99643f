// The agent, the owner and the senders. Each takes one step at a time, and expects the daemon to vanish under it.
import {once} from 'node:events'
import {request} from 'node:http'
import {createInterface} from 'node:readline'
import {isRefusal} from '../src/common/refusal.js'
import {actionDigest} from '../src/mail/action.js'
import {anyMail, prose} from '../test/support/generated-mail.js'
import {http} from '../test/support/rig.js'
import {markOf} from './ledger.js'

const QUERIES = ['in:inbox', 'budget', 'from:ana OR from:bo', 'launch -report', 'code', 'is:unread newer_than:1d']

export function createActors({google, home, admin, ledger, random}) {
  const mails = []
  let marks = 0
  let lastSeq = 0

  const call = async (method, path, body = undefined) => {
    const answer = await http(home.apiSocket, method, path, body).catch(() => undefined)
    ledger.count(`answers ${answer?.status ?? 'lost'}`)
    if (answer) ledger.inspect(`${method} ${path}`, answer.raw)
    return answer && answer.status < 400 ? answer.body : undefined
  }

  const sender = async () => {
    const mail = anyMail(random, 0.15)
    if (mail.secret) ledger.secrets.push(mail.secret)
    const ids = await google.account().deliver(mail)
    ledger.eventsByMail.set(ids.id, ledger.eventsByMail.get(ids.id) ?? 0)
    mails.push(ids)
    if (random.next() < 0.05) google.account().modify(random.pick(mails).id, {add: ['agent-blocked']})
  }

  const reader = () => {
    const {id, threadId} = random.pick(mails) ?? {}
    const search = `/search?${new URLSearchParams({q: random.pick(QUERIES)})}`
    return call('GET', random.pick([search, search, `/message/${id}`, `/thread/${threadId}`, '/brief', '/health']))
  }

  const drafter = async () => {
    const words = () => ({subject: `Plans mark-${++marks}`, body: prose(random, 2)})
    const draft = await call('POST', '/drafts', {to: ['ana@people.example'], ...words()})
    if (!draft) return
    await call('POST', `/drafts/${draft.id}/send`)
    if (random.next() < 0.3) await call('PATCH', `/drafts/${draft.id}`, words())
    if (random.next() < 0.3) await call('POST', `/drafts/${draft.id}/send`)
    if (random.next() < 0.1 && mails.length > 0)
      await call('POST', '/actions', {action: 'mark_read', ids: [random.pick(mails).id]})
  }

  const decide = async ({id, shown, draftId}) => {
    if (random.next() < 0.2) return admin.call('approvals.reject', {id})
    const mark = markOf(shown.subject ?? '', draftId)
    ledger.approved.add(mark)
    const {status} = await admin.call('approvals.approve', {id, digest: actionDigest(shown)})
    ledger.count(`approvals ${status}`)
    if (mark && status === 'done') ledger.reportedDone.add(mark)
    if (mark && status === 'failed') ledger.reportedFailed.add(mark)
    // A send that failed may be asked for and approved again.
    if (mark && status !== 'failed') ledger.reportedFailed.delete(mark)
  }

  const owner = async () => {
    try {
      const pending = (await admin.call('approvals.list', {})).filter(
        ({status, shown}) => status === 'pending' && shown,
      )
      if (pending.length > 0) await decide(random.pick(pending))
    } catch (error) {
      if (!isRefusal(error) || error.code === 'INTERNAL') ledger.problem(`the owner met ${error}`)
    }
  }

  const listener = async () => {
    try {
      const [response] = await once(
        request({socketPath: home.eventsSocket, path: `/events?after=${lastSeq}`, agent: false}).end(),
        'response',
      )
      for await (const line of createInterface({input: response})) {
        if (!line.startsWith('data:')) continue
        ledger.inspect('an event', line)
        const event = JSON.parse(line.slice(5))
        if (event.type === 'gap' || event.seq <= lastSeq)
          ledger.problem(`events out of order after ${lastSeq}: ${line}`)
        lastSeq = event.seq
        if (event.type === 'mail') ledger.eventsByMail.set(event.id, (ledger.eventsByMail.get(event.id) ?? 0) + 1)
      }
    } catch {
      // The daemon was killed. The next step resumes after the last event.
    }
  }

  return {sender, reader, drafter, owner, listener}
}
