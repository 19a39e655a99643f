// The part of Telegram's Bot API that Postmaster uses, on loopback, with its documented limits.
import {EventEmitter, once} from 'node:events'
import {eventually} from '../support/harness.js'
import {serveJson} from './server.js'

const TOKEN = '7000000001:AAtestTokenOfTheTelegramBot_0123456'
const OWNER = '5550001'

const failure = (error_code, description, more = {}) => ({ok: false, error_code, description, ...more})

export function breaksTelegramLimits({text, entities, reply_markup}) {
  return (
    text.length > 4096 ||
    !text.isWellFormed() ||
    entities.length > 100 ||
    entities.some(({offset, length}) => length === 0 || offset + length > text.length) ||
    reply_markup.inline_keyboard.flat().some(({callback_data = 'x'}) => Buffer.byteLength(callback_data) > 64)
  )
}

export async function startTelegram() {
  const posted = new Map()
  const answers = []
  const changes = new EventEmitter()
  let updates = []
  let lastUpdate = 100
  let lastMessage = 0
  let polls = 0
  let revoked = false

  function write(id, fields, parent) {
    if (breaksTelegramLimits(fields) || telegram.refuses?.test(fields.text)) return failure(400, 'Bad Request')
    const keys = fields.reply_markup.inline_keyboard.flat().filter(({callback_data}) => callback_data)
    const view = {
      id,
      parent,
      text: fields.text,
      buttons: Object.fromEntries(keys.map((key) => [key.text, key.callback_data])),
    }
    if (JSON.stringify(view) === JSON.stringify(posted.get(id)))
      return failure(400, 'Bad Request: message is not modified')
    posted.set(id, view)
    telegram.history.push(telegram.messages())
    return {ok: true, result: {message_id: Number(id)}}
  }

  const methods = {
    getMe: () => ({ok: true, result: {id: 7000000001, is_bot: true, username: 'postmaster_test_bot'}}),
    async getUpdates({offset = 0, timeout}) {
      const poll = ++polls
      changes.emit('change')
      updates = updates.filter(({update_id}) => update_id >= offset)
      if (updates.length === 0 && timeout > 0) await once(changes, 'change')
      return poll === polls ? {ok: true, result: updates} : failure(409, 'Conflict: terminated by other getUpdates')
    },
    sendMessage: (fields) => write(String(++lastMessage), fields, fields.reply_parameters?.message_id.toString()),
    editMessageText(fields) {
      const old = posted.get(String(fields.message_id))
      return old ? write(old.id, fields, old.parent) : failure(400, 'Bad Request: message to edit not found')
    },
    answerCallbackQuery({text}) {
      if (text) answers.push(text)
      return {ok: true, result: true}
    },
  }

  const server = await serveJson(async (request, body) => {
    const [, bot, method] = request.url.split('/')
    return revoked || bot !== `bot${TOKEN}` ? failure(401, 'Unauthorized') : methods[method](JSON.parse(body))
  })

  async function deliver(update) {
    const update_id = ++lastUpdate
    updates = [...updates, {update_id, ...update}]
    changes.emit('change')
    await eventually(() => {
      if (updates.some((waiting) => waiting.update_id === update_id)) throw new Error('not confirmed')
    })
  }

  const telegram = {
    name: 'telegram',
    owner: OWNER,
    stranger: '6660002',
    credentials: {channel: 'telegram', botToken: TOKEN, url: server.url},
    secrets: [TOKEN.split(':')[1]],
    server,
    answers,
    /** What the chat showed after each write. */
    history: [],
    refuses: undefined,
    messages: () => [...posted.values()],
    revoke() {
      revoked = true
      changes.emit('change')
    },
    limited: (retry_after) => ({status: 429, body: failure(429, 'Too Many Requests', {parameters: {retry_after}})}),
    remove: (id) => posted.delete(id),
    say(text, {parent, user = OWNER, id = ++lastMessage, more = {}} = {}) {
      const reply_to_message = parent && {message_id: Number(parent)}
      const from = {id: Number(user), is_bot: false}
      const chat = {id: Number(OWNER), type: 'private'}
      return deliver({message: {message_id: Number(id), from, chat, text, reply_to_message, ...more}})
    },
    click(message, data, {user = OWNER, inChat = OWNER} = {}) {
      const on = {message_id: Number(message), chat: {id: Number(inChat)}}
      return deliver({callback_query: {id: String(lastUpdate), from: {id: Number(user)}, message: on, data}})
    },
  }
  return telegram
}
