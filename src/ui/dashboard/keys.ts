// One list of bindings drives input, the footer and the help.
import type {Key} from 'ink'
import {type Line, span, widthOf} from './text.js'

export interface Binding {
  keys: string[]
  /** How the keys are written, if not as the first of them. */
  shown?: string
  /** For the footer. Without it, the binding is only in the help. */
  label?: string
  help: string
  /** Why it cannot be used now. */
  disabled?: string
  /** Keeps its place in a footer that is too narrow for everything. */
  essential?: boolean
  run(key: string): void
}

const NAMED: [keyof Key, string][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'pgup'],
  ['pageDown', 'pgdn'],
  ['home', 'home'],
  ['end', 'end'],
  ['escape', 'esc'],
  ['backspace', 'backspace'],
  ['delete', 'backspace'],
]
const CONTROLS: Record<string, string> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\x7f': 'backspace',
  '\x03': 'ctrl-c',
  '\x15': 'ctrl-u',
}

/** The keys in one piece of input. A character stands for itself; any other key has a longer name. */
export function keysOf(input: string, key: Key): string[] {
  const named = NAMED.find(([flag]) => key[flag])
  if (named) return [named[1]]
  if (key.tab) return [key.shift ? 'shift-tab' : 'tab']
  if (key.ctrl) return [`ctrl-${input}`]
  return key.meta ? [] : Array.from(input, (character) => CONTROLS[character] ?? character)
}

/** Quick typing and a held key also arrive in one piece, but as few keys or as one repeated. */
export function isPaste(keys: string[]): boolean {
  return keys.length > 3 && new Set(keys).size > 1
}

/** A line break inside pasted text must not end the answer, or the rest would be taken for commands. */
export function asOneLine(keys: string[]): string[] {
  return keys.map((key, at) => (key === 'enter' && at < keys.length - 1 ? ' ' : key))
}

export function keyName({shown, keys}: Binding): string {
  return shown ?? keys[0] ?? ''
}

export function footer(bindings: Binding[], width: number): Line {
  const drawn = (binding: Binding): Line => [
    span(` ${keyName(binding)}`, binding.disabled ? 'dim' : 'key'),
    span(` ${binding.label} `, binding.disabled ? 'dim' : 'plain'),
  ]
  const labelled = bindings.filter(({label}) => label)
  let room = width - widthOf(labelled.filter(({essential}) => essential).flatMap(drawn))
  return labelled.flatMap((binding) => {
    if (!binding.essential) room -= widthOf(drawn(binding))
    return binding.essential || room >= 0 ? drawn(binding) : []
  })
}
