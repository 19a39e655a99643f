import {describe, expect, it} from 'vitest'
import {readEnvelope} from '../../src/mail/envelope.js'
import {fence} from '../../src/mail/fence.js'
import type {ScrubbedMail} from '../../src/mail/types.js'
import {messageView, pageText} from '../../src/mail/view.js'

describe('messageView', () => {
  const mail = {body: 'word '.repeat(5000), attachments: [], envelope: readEnvelope([])} as unknown as ScrubbedMail
  const meta = {id: 'a1', thread_id: 'a1', account: 'me+x@example.com', date: '', labels: [], triage: null}

  it('pages the body, gives it whole, or leaves it out', () => {
    expect(messageView(mail, meta)).toMatchObject({body_text: mail.body.slice(0, 20_000), next_offset: 20_000})
    expect(messageView(mail, meta, {offset: 20_000})).toMatchObject({
      body_text: mail.body.slice(20_000),
      next_offset: null,
    })
    expect(messageView(mail, meta, {body: 'whole'}).body_text).toBe(mail.body)
    expect(messageView(mail, meta, {body: 'none'})).not.toHaveProperty('body_text')
  })

  it('links to the right account, and keeps the envelope to itself', () => {
    expect(messageView(mail, meta).gmail_url).toBe('https://mail.google.com/mail/?authuser=me%2Bx%40example.com#all/a1')
    expect(messageView(mail, meta)).not.toHaveProperty('envelope')
  })
})

describe('pageText', () => {
  it('never splits a surrogate pair', () => {
    const text = `${'a'.repeat(19_999)}😀b`
    expect(pageText(text, 0).next_offset).toBe(19_999)
    expect(pageText(text, 20_000)).toEqual({text: '😀b', next_offset: null})
  })

  it('has no next page at or past the end', () => {
    expect(pageText('a'.repeat(20_000), 0).next_offset).toBeNull()
    expect(pageText('abc', 9)).toEqual({text: '', next_offset: null})
  })
})

it('fences text with a boundary that an earlier answer does not reveal', () => {
  const earlier = fence('x')
  const lines = fence(earlier).split('\n')
  expect(lines.slice(2, -1).join('\n')).toBe(earlier)
  expect(earlier).not.toContain(lines.at(-1))
})
