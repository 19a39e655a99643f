/** What a word tells about the values and links around it. */
export type Concept =
  // Nouns that name a value.
  | 'code' // may or may not be secret
  | 'otp' // a sign-in code by its very name
  | 'pin'
  | 'password'
  | 'key' // API key, token, secret
  | 'number' // secret only as in "verification number"
  | 'seed' // a wallet's recovery phrase
  | 'card'
  | 'cvv'
  // Words that make such a value secret.
  | 'auth' // sign in, verify, activate, reset
  | 'security'
  | 'temporary' // also one-time
  | 'backup'
  // Words that fit a sign-in and a booking alike.
  | 'confirm' // also access, authorise
  | 'account' // also email address, identity, sign-up
  | 'user' // user name, login name, user id, nickname
  | 'invite'
  | 'enter'
  // The warnings that come with a secret.
  | 'expiry'
  | 'minutes'
  | 'hours'
  | 'secrecy' // tell nobody
  | 'ignore' // if you did not ask for this
  // Words that make a value ordinary.
  | 'record' // order, booking, invoice, parcel
  | 'promo'
  | 'other' // postal, phone, error, door, bank
  | 'tail' // ending in, last four digits: of a card or phone
  | 'meeting'
  | 'unit' // follows an amount
  | 'notice' // something was changed or detected
  // Grammar.
  | 'is'
  | 'state' // said of a code in place of its value: below, invalid
  | 'common' // shows that the language is one we know
  | 'none' // only contains another entry, as "unicode" does

/**
 * Comma-separated words by concept. `verif*` matches at the start of a word, `*code` at its end, and `*kood*` anywhere.
 * In scripts that do not space their words, or that attach particles, an entry of three letters or more (any length
 * in CJK) matches anywhere. The longest entry wins, and long entries also match without their accents.
 */
export type Language = Partial<Record<Concept, string>>
