import {randomBytes} from 'node:crypto'
import {AdminClient} from '../src/client/admin.js'
import {actionDigest} from '../src/mail/action.js'
import {note, prose, seeded} from '../test/support/generated-mail.js'
import {PASSPHRASE} from '../test/support/rig.js'
import {median, middle, ok, onStage, report, timed} from './stage.js'

export function acting(seed) {
  const random = seeded(seed)
  const policy = {limits: {drafts_per_hour: 10_000}}
  return onStage(
    {fill: (mailbox) => mailbox.seed(300, () => note(random)), policy},
    async ({filled, home, serve, mcp, cli}) => {
      const [served, tool] = [await serve(), await mcp()]
      const admin = await AdminClient.connect(home, PASSPHRASE)
      const post = async (path, body = undefined) => ok(await served.post(path, body)).body
      const fields = () => ({to: ['ana@people.example'], subject: 'Plans', body: prose(random, 8)})
      const approve = async (id) => {
        const {content} = await admin.call('approvals.review', {id})
        return timed(() => admin.call('approvals.approve', {id, digest: actionDigest(content)}))
      }

      report('Write a draft', {
        socket: await median(11, () => post('/drafts', fields())),
        MCP: await median(11, () => tool('create_draft', fields())),
        CLI: await median(5, () =>
          cli('mail', 'draft', '--to', 'ana@people.example', '--subject', 'Plans', '--body', prose(random, 8)),
        ),
      })
      for (const megabytes of [0, 20]) {
        const attachments = megabytes
          ? [{filename: 'scan.bin', content_base64: randomBytes(megabytes * 2 ** 20).toString('base64')}]
          : []
        const times = {draft: [], ask: [], approve: []}
        for (let run = 0; run < (megabytes ? 3 : 9); run++) {
          let made = null
          times.draft.push(await timed(async () => (made = await post('/drafts', {...fields(), attachments}))))
          times.ask.push(await timed(async () => (made = await post(`/drafts/${made.id}/send`))))
          times.approve.push(await approve(made.approval_id))
        }
        report(
          `Send ${megabytes ? `${megabytes} MB` : 'a note'}`,
          Object.fromEntries(Object.entries(times).map(([step, all]) => [step, middle(all)])),
        )
      }

      await Promise.all(filled.map((id) => served.get(`/message/${id}`)))
      let card = null
      const ask = await timed(async () => {
        card = await post('/actions', {action: 'archive', q: 'in:inbox'})
        while (card.status === 'preparing') card = (await served.get(`/approvals/${card.approval_id}?wait=30`)).body
      })
      report(`Archive ${card.count} stored mails`, {ask, approve: await approve(card.approval_id)})
    },
  )
}
