import PostalMime from 'postal-mime'
import {describe, expect, it} from 'vitest'
import {actionDigest} from '../../src/mail/action.js'
import {buildCard} from '../../src/mail/card/build.js'
import {eventually, startPostmaster} from '../support/harness.js'
import {approve, askToSend, becomes, draft, NOTE, refusedAs, whitelist} from './support.js'

const KEY = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
const TOKEN = 'Zx81kPq7Lm29VbN4tYc6Rw03HsJd5Gfa'
const withKey = {
  from: 'Bo <bo@example.org>',
  subject: 'Staging',
  text: `The deploy is ready for review on Monday.\nUse ${KEY} for it.\nThanks for waiting.`,
}
const inGmail = (pm, id) => PostalMime.parse(pm.gmail.outbox.draft(id).raw)
const file = (filename, content) => ({filename, content: Buffer.from(content)})

/** Everything that the agent can get about a draft, and everything that is stored about it. */
async function traces(pm, draftId, approvalId) {
  const answers = [`/drafts/${draftId}`, `/approvals/${approvalId}`, `/approvals/${approvalId}/card`].map((path) =>
    pm.get(path),
  )
  const read = (await Promise.all(answers)).map(({raw}) => raw)
  const stored = ['approvals', 'drafts'].map((table) => pm.daemon.store.all(`SELECT * FROM ${table}`))
  return JSON.stringify([read, stored])
}

describe('drafts', () => {
  it('reply in the thread, to Reply-To, from the alias that was addressed, with its signature', async () => {
    const pm = await startPostmaster()
    pm.gmail.outbox.addAlias('shop@example.com', {
      displayName: 'Shop',
      signature: '<b>The shop</b><img src="https://t.example/p">',
    })
    const {id, threadId} = await pm.gmail.deliver({
      ...{
        from: 'Ana <ana@example.org>',
        headers: {'Reply-To': 'desk@example.org', 'Message-ID': '<one@example.org>'},
        to: 'shop@example.com, Bo <bo@example.org>',
      },
      ...{cc: pm.gmail.email, subject: '週報 – café', text: 'Open today?'},
    })
    const card = await askToSend(pm, {reply_to: id, reply_all: true, cc: ['cy@example.org'], body: 'Yes.'})
    await approve(pm, card)
    const [sent] = pm.gmail.sent()
    expect([sent.threadId, sent.recipients]).toEqual([
      threadId,
      ['desk@example.org', 'bo@example.org', 'cy@example.org'],
    ])
    const mail = await PostalMime.parse(sent.raw)
    expect(mail).toMatchObject({
      subject: 'Re: 週報 – café',
      inReplyTo: '<one@example.org>',
      references: '<one@example.org>',
    })
    expect([mail.from, mail.text.trim()]).toEqual([{name: 'Shop', address: 'shop@example.com'}, 'Yes.\n\nThe shop'])
    expect(mail.html).not.toContain('t.example')
  })

  it('refuse what Gmail would mangle, and save nothing', async () => {
    const pm = await startPostmaster({policy: {accounts: {'owner@example.com': {send_as: ['ok@example.com']}}}})
    pm.gmail.outbox.addAlias('unlisted@example.com')
    pm.gmail.outbox.addAlias('ok@example.com', {verificationStatus: 'pending'})
    for (const [fields, code] of [
      [{from: 'boss@example.com'}, 'ALIAS_NOT_PERMITTED'],
      [{from: 'unlisted@example.com'}, 'ALIAS_NOT_PERMITTED'],
      [{from: 'ok@example.com'}, 'ALIAS_NOT_PERMITTED'],
      [{to: ['a@example.org, b@example.org']}, 'BAD_ADDRESS'],
      [{subject: 'a\r\nBcc: x@evil.example'}, 'BAD_REQUEST'],
      [{html: '<b>x</b>'}, 'BAD_REQUEST'],
      [{quote: true}, 'BAD_REQUEST'],
      [{attachments: [{filename: 'a', path: '/etc/hostname'}]}, 'BAD_REQUEST'],
      [{attachments: [{filename: 'a', content_base64: 'data:text/plain;base64,QQ=='}]}, 'BAD_REQUEST'],
    ])
      expect((await pm.post('/drafts', {...NOTE, ...fields})).body.code, JSON.stringify(fields)).toBe(code)
    expect(pm.gmail.drafts()).toEqual([])
  })

  it("change only what a revision names, keep the owner's edit, and leave the owner's drafts alone", async () => {
    const pm = await startPostmaster()
    const bytes = Buffer.alloc(4 * 2 ** 20, 'é\0')
    const {id} = await draft(pm, {
      ...NOTE,
      bcc: ['bo@example.org'],
      attachments: [{filename: '見積.bin', content_base64: bytes.toString('base64')}],
    })
    await pm.gmail.editDraft(id, (raw) => raw.replaceAll('Monday', 'Friday'))
    const revised = await pm.patch(`/drafts/${id}`, {subject: 'New plan'})
    expect(revised.body).toMatchObject({
      id,
      subject: 'New plan',
      body: 'See you on Friday.',
      bcc: ['bo@example.org'],
      edited_by_owner: true,
    })
    const [attachment] = (await inGmail(pm, id)).attachments
    expect([attachment.filename, bytes.equals(Buffer.from(attachment.content))]).toEqual(['見積.bin', true])
    expect((await pm.delete(`/drafts/${id}`)).body.code).toBe('CONFLICT')

    const owners = await pm.gmail.createDraft({to: 'doctor@example.org', subject: 'Private', text: 'Private'})
    const path = `/drafts/${owners.id}`
    for (const call of [pm.get(path), pm.patch(path, {body: 'x'}), pm.delete(path), pm.post(`${path}/send`)])
      expect((await call).status).toBe(404)
    const card = await askToSend(pm)
    expect((await pm.delete(`/drafts/${card.draftId}`)).status).toBe(200)
    await becomes(pm, card.id, 'rejected')
    expect(pm.gmail.drafts().map((left) => left.id)).toEqual([id, owners.id])
  })

  it('warn of first-time and look-alike recipients, and of mail from another account', async () => {
    const pm = await startPostmaster({accounts: [{email: 'owner@example.com'}, {email: 'work@example.net'}]})
    await pm.gmail.deliver(
      {from: pm.gmail.email, to: 'ana@example.org', subject: 'Old', text: 'Old'},
      {labels: ['SENT']},
    )
    expect((await askToSend(pm)).approval.notes.warnings).toEqual([])
    const {id} = await pm.google
      .account('work@example.net')
      .deliver({from: 'hr@example.net', subject: 'Pay', text: 'Figures'})
    const {approval} = await askToSend(pm, {to: ['ana@examp1e.org'], forward: id, source_account: 'work@example.net'})
    expect(approval.notes.warnings.join('\n')).toMatch(
      /another account.*work@example.net[\s\S]*looks like ana@example.org[\s\S]*First-time/,
    )
  })
})

describe('mail that a draft carries', () => {
  it('cannot be withheld mail, which is refused like unknown mail', async () => {
    const pm = await startPostmaster()
    const code = {
      from: 'no-reply@bank.example',
      subject: 'Your sign-in code',
      text: 'Your verification code is 482913.',
    }
    const {id} = await pm.gmail.deliver({...code, attachments: [file('a.txt', 'x')]})
    const uses = (id) => [{reply_to: id}, {forward: id}, {attachments: [{message_id: id, part: '1'}]}]
    const answers = (id) => Promise.all(uses(id).map(async (use) => (await pm.post('/drafts', {...NOTE, ...use})).raw))
    expect(await answers(id)).toEqual(await answers('0123456789abcdef'))
    const carrier = await pm.gmail.deliver({
      from: 'bo@example.org',
      subject: 'File',
      text: 'Here.',
      attachments: [file('c.txt', code.text)],
    })
    expect((await pm.post('/drafts', {...NOTE, forward: carrier.id})).body.code).toBe('DENIED')
    expect(pm.gmail.drafts()).toEqual([])
  })

  it('goes out whole, with its files, while the card and the agent get it scrubbed', async () => {
    const pm = await startPostmaster()
    const text = `Your parcel is on its way: https://shop.example/track?t=${TOKEN}`
    const {id} = await pm.gmail.deliver({
      from: 'shop@example.org',
      subject: 'Parcel',
      text,
      attachments: [file('a.png', [0, 1, 2])],
    })
    const card = await askToSend(pm, {to: ['ana@example.org'], forward: id, body: 'FYI'})
    expect(buildCard(card.approval.shown, card.approval.notes).body).toContain('Your parcel is on its way')
    expect(await traces(pm, card.draftId, card.id)).not.toContain(TOKEN)
    await approve(pm, card)
    const sent = await PostalMime.parse(pm.gmail.sent()[0].raw)
    expect([sent.subject, sent.text.includes(text), sent.attachments.length]).toEqual(['Fwd: Parcel', true, 1])
  })

  it('keeps its tables, emphasis and links, and loses what is hidden or would load', async () => {
    const pm = await startPostmaster()
    const html = `<style>.x, .y p{display:none}</style><p class="x">Unseen words</p><div class="y"><p>Unseen too</p></div><h1 onclick="go()">Your order</h1>
      <table><tr><td colspan="2"><b>Tea</b> &lt;3</td><td>4.50</td></tr></table><script>run()</script>
      <a href="https://shop.example/track?t=${TOKEN}"><img src="https://t.example/b.png" alt="Track it"></a>
      <a href="https://t.example/empty"></a><a href="javascript:go()">Thanks for shopping with us.</a>`
    const {id} = await pm.gmail.deliver({from: 'shop@example.org', subject: 'Order', html})
    for (const fields of [
      {to: ['ana@example.org'], forward: id},
      {reply_to: id, quote: true},
    ]) {
      const card = await askToSend(pm, {...fields, body: 'FYI'})
      expect(await traces(pm, card.draftId, card.id)).not.toContain(TOKEN)
      const saved = await inGmail(pm, card.draftId)
      expect(saved.html).toMatch(/<h1>Your order<\/h1>.*<td colspan="2"><b>Tea<\/b> &lt;3<\/td><td>4.50<\/td>/s)
      expect(saved.html).toContain(`<a href="https://shop.example/track?t=${TOKEN}">[Track it]</a>`)
      expect(saved.html + saved.text).not.toMatch(/Unseen|t\.example|go\(\)|run\(\)/)
      const {content, approval} = await pm.admin.call('approvals.review', {id: card.id})
      expect(buildCard(content, approval.notes).warnings.join()).not.toContain('HTML')
    }
  })

  it('answers a right and a wrong guess at a redacted address alike', async () => {
    const pm = await startPostmaster()
    const {id} = await pm.gmail.deliver({...withKey, cc: `${KEY}@example.org`})
    const answer = async (guess) => {
      const {body} = await pm.post('/drafts', {reply_to: id, reply_all: true, cc: [`${guess}@example.org`]})
      return JSON.stringify([body.code, body.cc]).replaceAll(new RegExp(guess, 'gi'), 'GUESS')
    }
    expect(await answer(KEY)).toBe(await answer(KEY.replaceAll('1', '7')))
  })

  it('needs the terminal, shown whole, when a redacted value is in its text, subject or file', async () => {
    const pm = await startPostmaster()
    whitelist(pm, 'bo@example.org')
    const mails = [
      withKey,
      {...withKey, subject: `Staging ${KEY}`, text: 'See the subject.'},
      {...withKey, text: 'Attached.', attachments: [file('k.txt', withKey.text)]},
    ]
    const ids = await Promise.all(mails.map(async (mail) => (await pm.gmail.deliver(mail)).id))
    for (const fields of [
      {reply_to: ids[0], quote: true},
      {reply_to: ids[1]},
      {to: ['bo@example.org'], forward: ids[2]},
    ]) {
      const card = await askToSend(pm, fields)
      expect(await traces(pm, card.draftId, card.id)).not.toContain(KEY)
      await expect(approve(pm, card)).rejects.toEqual(refusedAs('TERMINAL_ONLY'))
      const {content, approval} = await pm.admin.call('approvals.review', {id: card.id})
      expect(JSON.stringify(buildCard(content, approval.notes))).toContain(KEY)
      expect((await approve(pm, {id: card.id, digest: actionDigest(content)})).status).toBe('done')
    }
  })

  it('answers a right and a wrong guess at a redacted subject alike', async () => {
    const pm = await startPostmaster()
    const {id} = await pm.gmail.deliver({...withKey, subject: `Staging ${KEY}`, text: 'See the subject.'})
    const afterGuess = async (guess) => {
      const card = await askToSend(pm, {reply_to: id})
      const {approval_id: next} = (await pm.patch(`/drafts/${card.draftId}`, {subject: `Re: Staging ${guess}`})).body
      const {notes} = (await pm.get(`/approvals/${next}/card`)).body
      return JSON.stringify([next === card.id, notes.changes, notes.terminalOnly]).replaceAll(guess, 'GUESS')
    }
    expect(await afterGuess(KEY)).toBe(await afterGuess(KEY.replaceAll('1', '7')))
  })

  it("shows no secret from Reply-To, or after the owner's edit", async () => {
    const pm = await startPostmaster()
    const {id} = await pm.gmail.deliver({...withKey, headers: {'Reply-To': `"Key ${KEY}" <r+${KEY}@example.org>`}})
    const reply = await askToSend(pm, {reply_to: id, quote: true, body: 'Thanks'})
    await pm.gmail.editDraft(reply.draftId, {to: 'bo@example.org', subject: 'Re: Staging', text: `${KEY.slice(4, 12)}`})
    const typed = await askToSend(pm)
    await pm.gmail.editDraft(typed.draftId, {...withKey, from: pm.gmail.email, to: 'ana@example.org'})
    for (const card of [reply, typed]) {
      const {successor} = await becomes(pm, card.id, 'superseded')
      expect((await traces(pm, card.draftId, successor)).toLowerCase()).not.toContain(KEY.slice(4, 12).toLowerCase())
      expect((await pm.admin.call('approvals.get', {id: successor})).notes.terminalOnly).toBe(true)
    }
  })

  it("keeps the agent's whole link on the card of an edited draft", async () => {
    const pm = await startPostmaster()
    const card = await askToSend(pm, {...NOTE, body: `Monday?\nhttps://evil.example/${TOKEN}`})
    await pm.gmail.editDraft(card.draftId, {
      to: 'ana@example.org',
      subject: 'Plan',
      text: `Friday? https://evil.example/${TOKEN}`,
    })
    const {shown, notes} = await pm.admin.call('approvals.get', {
      id: (await becomes(pm, card.id, 'superseded')).successor,
    })
    expect(buildCard(shown, notes).body).toMatch(new RegExp(`Friday[^]*https://evil.example/${TOKEN}`))
  })

  it('leaves the card, and its list of changes, once a new policy redacts it', async () => {
    const pm = await startPostmaster()
    const {id} = await pm.gmail.deliver({
      ...withKey,
      text: 'The deploy is ready for review.\nIt is on shelf QQ-marten.',
    })
    const card = await askToSend(pm, {to: ['ana@example.org'], forward: id})
    pm.setPolicy({scrub: {code_patterns: ['QQ-[a-z]+']}})
    const {successor} = await becomes(pm, card.id, 'superseded')
    expect(await traces(pm, card.draftId, successor)).not.toContain('marten')
    await expect(approve(pm, {id: successor, digest: card.digest})).rejects.toEqual(refusedAs('BAD_PROOF'))
  })

  it('leaves the draft and its card once it is hidden, and is not sent', async () => {
    const pm = await startPostmaster()
    const {id} = await pm.gmail.deliver({
      from: 'Zelda <zelda@clinic.example>',
      subject: 'Biopsy',
      text: 'Benign.',
      attachments: [file('scan.png', [0])],
    })
    const cards = [
      await askToSend(pm, {reply_to: id, quote: true}),
      await askToSend(pm, {to: ['ana@example.org'], forward: id}),
    ]
    pm.gmail.modify(id, {add: ['agent-blocked']})
    for (const card of cards) await expect(approve(pm, card)).rejects.toEqual(refusedAs('NOT_PENDING'))
    for (const card of cards) {
      await eventually(async () =>
        expect(await traces(pm, card.draftId, card.id)).not.toMatch(/zelda|Biopsy|Benign|scan\.png/i),
      )
      expect((await pm.post(`/drafts/${card.draftId}/send`)).status).toBe(404)
    }
    expect(pm.gmail.sent()).toEqual([])
  })
})
