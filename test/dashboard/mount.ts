// The real dashboard, drawn by Ink on a screen in memory, against a real daemon.
import {EventEmitter} from 'node:events'
import {PassThrough} from 'node:stream'
import {setTimeout as sleep, setImmediate as turn} from 'node:timers/promises'
import {render} from 'ink'
import {createElement} from 'react'
import {expect, onTestFinished} from 'vitest'
import {App} from '../../src/ui/dashboard/app.js'
import {Dashboard} from '../../src/ui/dashboard/dashboard.js'
import {Canvas} from '../../src/ui/dashboard/terminal.js'
import {themeFor} from '../../src/ui/dashboard/theme.js'
import {eventually} from '../support/harness.js'
import {KEYS, Screen} from './screen.js'

export async function mount({admin}, {columns = 80, rows = 24, coloured = true, ...options} = {}) {
  const screen = new Screen()
  let raw = ''
  const write = (output) => {
    raw += output
    screen.take(output)
  }
  const terminal = Object.assign(new EventEmitter(), {columns, rows, write})
  const stdin = Object.assign(new PassThrough(), {isTTY: true, setRawMode() {}, ref() {}, unref() {}})
  const dashboard = new Dashboard(admin, options)
  const app = createElement(App, {dashboard, theme: themeFor(coloured)})
  const ink = render(app, {stdout: new Canvas(terminal), stdin, debug: true, exitOnCtrlC: false, patchConsole: false})
  const running = dashboard.run()
  onTestFinished(async () => {
    dashboard.quit()
    await running
    ink.unmount()
  })
  const shows = (text) => eventually(() => expect(screen.text).toMatch(text))
  await shows(/in sync|accounts/)
  return {
    screen,
    shows,
    raw: () => raw,
    hides: (text) => eventually(() => expect(screen.text).not.toMatch(text)),
    /** Each argument is one piece of input. */
    async press(...keys) {
      for (const key of keys) {
        stdin.write(KEYS[key] ?? key)
        // Ink waits a moment to tell Esc from the start of a sequence.
        await (key === 'esc' ? sleep(40) : turn())
        await turn()
      }
    },
    async resize(size) {
      screen.rows = []
      Object.assign(terminal, size).emit('resize')
      await turn()
    },
  }
}

export async function askToSend(pm, fields = {}) {
  const {body: draft} = await pm.post('/drafts', {
    to: ['ann@example.org'],
    subject: 'Lunch',
    body: 'At noon?',
    ...fields,
  })
  const {body} = await pm.post(`/drafts/${draft.id}/send`)
  return {draftId: draft.id, id: body.approval_id}
}
