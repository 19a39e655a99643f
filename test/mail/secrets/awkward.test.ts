// Values that lack the usual signs of randomness, and names that have them. Model-written and model-labelled.
import {expect, test} from 'vitest'
import {commandPasswords} from '../../../src/mail/secrets/commands.js'
import {findSecretColumns, findSeedPhrases} from '../../../src/mail/secrets/lists.js'
import {Passage} from '../../../src/mail/secrets/passage.js'
import {Budget} from '../../../src/mail/text/limits.js'
import {checker, file, mail, multipart, part, shown} from './support.js'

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

test('a notice that a password expires is shown', () => {
  const body = 'The password for CORP\\klee01 expires on 2027-03-14.'
  expect(shown(checker.check(mail('Your password expires in 7 days', body))).body).toContain('expires on 2027-03-14')
})

test.each([
  ['Your temporary password is: %', 'Kx7@mP2.qa'],
  ['Password: %', 'P@ssw0rd.net'],
  ['Password: %', '!@#$%^&*'],
  ['Password: %', 'Xk4¡pw9¿Zq7'],
  ['Password: %', '桜さくらXk4pw!'],
  ['Passwort: %', 'Frühlingswiese'],
  ['Ваш временный пароль: %', 'солнышко'],
  ['Ваш код подтверждения: %', 'ЖКФЫЦЩ'],
  ['Your verification code is %.', '482\n913'],
  ['Your verification code is %.', 'Ab3 x9K'],
  ['api_key: "%"', '36f716c5a8bbd9d38f62ce8047076d8c3010f8a7'],
  ['Hi -----BEGIN CERTIFICATE-----\nYour verification code is %.\nDevice: -----END CERTIFICATE-----', '482913'],
])('%j takes all of %j', (text, secret) => {
  expect(bodyOf(text.replace('%', () => secret))).toBe(text.replace('%', '[REDACTED]'))
})

test.each([
  'Password: ********',
  '-----BEGIN PGP SIGNATURE-----\n\niQEzBAEBCAAdFiEEq7Zk3Jq8vTn2LxW9pB4mRt6YwXcFAl3q8vTn2LxW9pB4mRt6\nk3Jq8vTn2Lx==\n=Xk4p\n-----END PGP SIGNATURE-----',
])('%j stays', (body) => {
  expect(bodyOf(body)).toBe(body)
})

test.each([
  [
    findSeedPhrases,
    'Keep your seed phrase offline. Good wallets support hardware keys, offline signing, paper backups, strong pins, open code, clear screens.',
  ],
  [
    findSecretColumns,
    'Home https://example.com/ | Forgot password https://example.com/reset | Help\nOrder | 48219 | Paid',
  ],
  [commandPasswords, 'git push -u origin main && mkdir -p build/out'],
  [commandPasswords, 'rsync -a host:/srv/data .'],
  [commandPasswords, 'For the library, run cargo build -p parser'],
])('%o finds nothing in %j', (rule, text) => {
  expect(rule(new Passage(text, new Budget()))).toEqual([])
})

test('a code far down a mail goes if the subject announces it', () => {
  const body = `${'The terms of this service apply to you. '.repeat(90)}\n\nEnter this to continue: 482913`
  expect(shown(checker.check(mail('Your verification code', body), {released: true})).body).not.toContain('482913')
})

test('a long list of backup codes goes to its end', () => {
  const codes = Array.from({length: 40}, (_, at) => `${at + 1}. ${48219930 + at * 1013}`).join('\n')
  const body = bodyOf(`${'The terms of this service apply to you. '.repeat(60)}\n\nYour backup codes:\n${codes}`)
  expect(body).not.toMatch(/\d{8}/)
})

test("a password in a file's name goes", () => {
  const payload = mail(
    'Payroll',
    multipart('mixed', part('text/plain', 'Here it is.'), file('payroll_password_Xk4pw9Zq.zip')),
  )
  expect(shown(checker.check(payload)).attachments[0].filename).not.toContain('Xk4pw9Zq')
})
