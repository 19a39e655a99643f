// Seeded mail in the proportions of a busy inbox, for the benchmark and the soak.

/** Mulberry32, with the usual draws on top. */
export function seeded(seed) {
  let state = seed
  const next = () => {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
  const int = (min, max) => min + Math.floor(next() * (max - min + 1))
  return {next, int, pick: (items) => items[int(0, items.length - 1)]}
}

const WORDS =
  `about agenda agree budget client colour contract deadline delivery design draft estimate figures Friday garden
  invoice kitchen launch meeting Monday morning numbers office paper plan prices print quarter report review room schedule should
  sketch spring supplier team the the the and and of to to we will with would week`.split(/\s+/)
const NAMES = ['ana', 'bo', 'chidi', 'dana', 'emre', 'fen', 'gita', 'hugo']

function many(count, make) {
  return Array.from({length: count}, make)
}

export function prose(random, sentences) {
  return many(sentences, () => `${many(random.int(6, 16), () => random.pick(WORDS)).join(' ')}.`).join(' ')
}

function token(random) {
  return many(40, () => random.pick([...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'])).join('')
}

export function note(random) {
  const name = random.pick(NAMES)
  const text = `Hello,\n\n${many(random.int(1, 4), () => prose(random, 3)).join('\n\n')}\n\nThanks,\n${name}`
  return {from: `${name}@people.example`, subject: prose(random, 1).slice(0, 50), text}
}

export function newsletter(random, stories = random.int(8, 30)) {
  const host = `news${random.int(1, 9)}.example`
  const cell =
    'style="padding:12px 24px;font-family:Helvetica,Arial,sans-serif;font-size:16px;line-height:24px;color:#222222"'
  const story = () =>
    `<tr><td ${cell}><table role="presentation" width="100%"><tr><td ${cell}><h2>${prose(random, 1)}</h2><p>${prose(random, 3)}</p>
    <a href="https://click.${host}/c/${token(random)}">Read more</a></td></tr></table></td></tr>`
  const html = `<html><body><table role="presentation">${many(stories, story).join('\n')}</table></body></html>`
  const headers = {'List-Unsubscribe': `<mailto:leave@${host}>`, 'List-Id': `<weekly.${host}>`}
  return {from: `Weekly <weekly@${host}>`, subject: prose(random, 1).slice(0, 60), html, headers}
}

/** A mail that exists to carry `secret`. */
export function secretMail(random) {
  const from = 'Accounts <accounts@service.example>'
  if (random.next() < 0.5) {
    const secret = String(random.int(10_000_000, 99_999_999))
    return {
      from,
      secret,
      subject: 'Your sign-in code',
      text: `Your verification code is ${secret}. It expires in 10 minutes.`,
    }
  }
  const secret = token(random)
  return {
    from,
    secret,
    subject: 'Reset your password',
    text: `Choose a new password: https://service.example/reset?token=${secret}`,
  }
}

export function anyMail(random, secretShare = 0.03) {
  const draw = random.next()
  if (draw < secretShare) return secretMail(random)
  return draw < 0.4 ? newsletter(random) : note(random)
}

/** Replies that each quote everything before them. Returns the thread's id. */
export async function deliverThread(mailbox, random, length) {
  let previous = null
  for (let turn = 0; turn < length; turn++) {
    const mail = note(random)
    const quote = previous ? `\n\nOn Monday, ${previous.from} wrote:\n${previous.text.replace(/^/gm, '> ')}` : ''
    const reply = {
      ...mail,
      subject: `${previous ? 'Re: ' : ''}Thread of ${length}`,
      text: mail.text + quote,
      inReplyTo: previous?.id,
    }
    previous = {...reply, ...(await mailbox.deliver(reply, {labels: []}))}
  }
  return previous.threadId
}
