// Questions at the foot of the screen. Each one holds what it is about, so nothing that moves behind it can change that.
import stringWidth from 'string-width'
import type {Binding} from './keys.js'
import {clamp} from './pager.js'
import {type Line, paragraph, span} from './text.js'

export interface Dialog {
  title: string
  lines(width: number): Line[]
  bindings(close: () => void): Binding[]
  /** Takes the keys that no binding does. */
  type?(key: string): void
}

const CHOICES_SHOWN = 7

function cancel(close: () => void, keys: string[]): Binding {
  return {keys, label: 'cancel', help: 'Cancel', run: close}
}

function accept(key: string, label: string, close: () => void, run: () => void): Binding {
  return {
    keys: [key],
    label,
    help: label,
    run: () => {
      close()
      run()
    },
  }
}

export function confirmation(title: string, text: string, verb: string, run: () => void): Dialog {
  return {
    title,
    lines: (width) => paragraph(text, width).slice(0, 5),
    bindings: (close) => [accept('y', verb, close, run), cancel(close, ['n', 'esc', 'q'])],
  }
}

export function choice(
  title: string,
  options: string[],
  current: string | undefined,
  run: (option: string) => void,
): Dialog {
  let at = Math.max(0, options.indexOf(current ?? ''))
  const move = (key: string): void => {
    at = clamp(at + (key === 'up' || key === 'k' ? -1 : 1), options.length - 1)
  }
  return {
    title,
    lines: () => {
      const top = clamp(at - (CHOICES_SHOWN >> 1), options.length - CHOICES_SHOWN)
      return options.slice(top, top + CHOICES_SHOWN).map((option, row) => {
        const isChosen = top + row === at
        const more = row === CHOICES_SHOWN - 1 && top + CHOICES_SHOWN < options.length ? ' ↓ more' : ''
        return [span(`${isChosen ? '›' : ' '} ${option} `, isChosen ? 'chosen' : 'plain'), span(more, 'dim')]
      })
    },
    bindings: (close) => [
      {keys: ['up', 'down', 'j', 'k'], shown: '↑↓', label: 'move', help: 'Move', run: move},
      accept('enter', 'choose', close, () => run(options[at] as string)),
      cancel(close, ['esc', 'q']),
    ],
  }
}

interface Question {
  title: string
  text: string
  verb: string
  initial?: string
  secret?: boolean
  maxLength: number
}

/** The end of what was typed, as far as it fits. */
function tail(characters: string[], width: number): string {
  const kept = characters.slice(-width)
  while (stringWidth(kept.join('')) > width) kept.shift()
  return kept.join('')
}

export function question(asked: Question, run: (answer: string) => void): Dialog {
  const typed = Array.from(asked.initial ?? '')
  return {
    title: asked.title,
    lines: (width) => [
      ...paragraph(asked.text, width, 'dim'),
      [span('› ', 'key'), span(tail(asked.secret ? typed.map(() => '•') : typed, width - 3)), span(' ', 'chosen')],
    ],
    bindings: (close) => [accept('enter', asked.verb, close, () => run(typed.join(''))), cancel(close, ['esc'])],
    type: (key) => {
      if (key === 'backspace') typed.pop()
      else if (key === 'ctrl-u') typed.length = 0
      else if (/^\P{Cc}$/u.test(key) && typed.length < asked.maxLength) typed.push(key)
    },
  }
}
