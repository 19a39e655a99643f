// Values that lack the usual signs of randomness, and names that have them. Model-written and model-labelled.
import {expect, test} from 'vitest'
import {checker, mail, shown} from './support.js'

const bodyOf = (body: string) => shown(checker.check(mail('Nimbus', body), {released: true})).body

test.each([
  ['Your password on Nimbus has been reset to %. Please change it.', '77249387'],
  ['Your password on Nimbus has been reset to %. Please change it.', 'pavubuki'],
  ['Passordet ditt er nå satt til %', 'lantern'],
  ['Parolanız % olarak sıfırlandı.', 'tamevulu'],
  ['Ko % tō kupuhipa hou.', 'falcon46!'],
  ['The new password for your help desk account is: %', 'ioDaaZwsdf'],
  ['Extension: 204\nSIP secret: %', 'ispoebje'],
  ['User: guest4821\nKey: %', 'walnut09!'],
  ['Sign in as klee with % and choose your own.', 'dV#M5T#iLT!^'],
  ['新しいパスワードを「%」に設定しました。', 'capYCOXFIW'],
  ['The archive opens with %', '44501156'],
  ['Run net use z: /user:kim % and tell me', 'lantern'],
])('%s takes %s', (text, secret) => {
  expect(bodyOf(text.replace('%', secret))).not.toContain(secret)
})

test.each(['OpenVPN', 'PostgreSQL', 'VMware', 'LinkedIn', 'S4HANA'])(
  '%s stays in a notice about a password',
  (name) => {
    const body = `Your ${name} password was changed today.`
    expect(bodyOf(body)).toBe(body)
  },
)

test('a user name is not taken for its own password', () => {
  const body = 'The password for CORP\\klee01 expires on 2027-03-14.'
  expect(shown(checker.check(mail('Your password expires in 7 days', body))).body).toBe(body)
})
