import {expect, test} from 'vitest'
import {startPostmaster} from '../support/harness.js'

test('searches and reads mail, fetching each body once', async () => {
  const pm = await startPostmaster()
  const {id, threadId} = await pm.gmail.deliver({
    from: 'Ann <ann@example.org>',
    subject: 'Lunch',
    text: 'Noon on Friday?',
  })
  const found = await pm.get('/search?q=lunch')
  expect(found.body).toMatchObject({result_size_estimate: 1, next_page_token: null, messages: [{id, subject: 'Lunch'}]})
  expect((await pm.get(`/message/${id}`)).body.body_text).toBe('Noon on Friday?')
  expect((await pm.get(`/thread/${threadId}`)).body.messages).toHaveLength(1)
  expect(pm.google.callsTo('messages.get')).toHaveLength(1)
  expect(pm.logs).toEqual([])
})
