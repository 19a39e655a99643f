import {writtenBody} from '../../src/mail/compose/body.js'

export const person = (address: string) => ({name: '', address})

export const outgoing = (fields = {}) => ({
  from: person('me@example.com'),
  to: [person('ana@example.org')],
  cc: [],
  bcc: [],
  replyTo: [],
  subject: 'Plan',
  inReplyTo: '',
  references: [],
  body: writtenBody('Hello'),
  files: [],
  ...fields,
})
