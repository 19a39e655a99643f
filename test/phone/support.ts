import {expect, onTestFinished} from 'vitest'
import {timing} from '../../src/daemon/phone/timing.js'
import {eventually, startPostmaster} from '../support/harness.js'
import {startSlack} from './slack-server.js'
import {startTelegram} from './telegram-server.js'

Object.assign(timing, {
  betweenWrites: 1,
  betweenGroupWrites: 1,
  betweenConnections: 10,
  betweenClockChecks: 40,
  beforeButtons: 5,
  firstRetry: 10,
  longestRetry: 40,
})

export function withTiming(changes) {
  const before = {...timing}
  Object.assign(timing, changes)
  onTestFinished(() => void Object.assign(timing, before))
}

export const CODE = 'ABCDE-23456'
export const services = [
  ['Slack', startSlack],
  ['Telegram', startTelegram],
]

/** The newest message that has this text, and this button if one is named. */
export function shown(chat, text, button = undefined) {
  return eventually(() => {
    const found = chat
      .messages()
      .findLast((message) => message.text.includes(text) && (!button || message.buttons[button]))
    if (!found) throw new Error(`no "${text}" [${button}] in ${JSON.stringify(chat.messages(), null, 1).slice(-3000)}`)
    return found
  })
}

export async function tap(chat, text, button, from = {}) {
  const message = await shown(chat, text, button)
  await chat.click(message.id, message.buttons[button], from)
  return message
}

export async function connect(pm, chat, where = {}) {
  const paired = pm.admin.call('phone.pair', {credentials: chat.credentials, code: CODE})
  await chat.say(CODE, where)
  await paired
  await shown(chat, 'A test card')
  await working(pm)
}

export function working(pm) {
  return eventually(async () => {
    expect((await pm.admin.call('phone.status', {})).filter((status) => !status.working)).toEqual([])
  })
}

export async function connected(start, options = {}) {
  const chat = await start()
  const pm = await startPostmaster(options)
  await connect(pm, chat)
  return {pm, chat}
}

/** The agent writes a draft and asks to send it. */
export async function askToSend(pm, fields = {}) {
  const draft = await pm.api.call('POST /drafts', {to: ['ann@example.org'], subject: 'Lunch', body: 'Noon?', ...fields})
  const {approval_id} = await pm.api.call('POST /drafts/{id}/send', {id: draft.id})
  return {draftId: draft.id, approvalId: approval_id}
}

export async function statusOf(pm, approvalId) {
  return (await pm.get(`/approvals/${approvalId}`)).body.status
}

export function notesOf(pm) {
  return pm.daemon.events.after(0, 1000).filter(({type}) => type === 'note')
}

export function movableClock() {
  let ahead = 0
  return {
    now: () => Date.now() + ahead,
    forward(hours) {
      ahead += hours * 3_600_000
    },
  }
}
