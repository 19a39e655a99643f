// The wizard's voice. It writes to standard error, as the questions do, and wraps to the terminal.
import chalkStdout, {type ChalkInstance, chalkStderr as chalk} from 'chalk'
import wrapAnsi from 'wrap-ansi'
import {printable} from '../../common/printable.js'
import type {Refusal} from '../../common/refusal.js'
import {capitalised} from '../../common/sentence.js'

const MAX_WIDTH = 96

function styled(text: string, colours: ChalkInstance): string {
  return printable(text)
    .replace(/`([^`]+)`/g, (quoted, command: string) =>
      colours.bold((colours.level > 0 ? command : quoted).replaceAll(' ', '\u00a0')),
    )
    .replace(/https?:\/\/\S*[^\s.,]/g, (link) => colours.cyan(link))
}

/** A paragraph after a marker, with a hanging indent. Links and `commands` are never broken, so they can be copied. */
export function paragraph(text: string, marker = '', indent = 2, stream: {columns?: number} = process.stderr): string {
  const width = Math.min(stream.columns || MAX_WIDTH, MAX_WIDTH) - indent - 1
  const lines = wrapAnsi(styled(text, stream === process.stderr ? chalk : chalkStdout), Math.max(20, width))
    .replaceAll('\u00a0', ' ')
    .split('\n')
  return lines.map((line, at) => (at === 0 && marker ? `${marker} ` : ' '.repeat(indent)) + line).join('\n')
}

export function line(text = ''): void {
  process.stderr.write(`${text}\n`)
}

export function say(text: string): void {
  line(paragraph(text))
}

export function numbered(items: string[]): void {
  for (const [at, item] of items.entries()) line(paragraph(item, chalk.dim(`  ${at + 1}.`), 5))
}

export function bullets(items: string[]): void {
  for (const item of items) line(paragraph(item, chalk.dim('  •'), 4))
}

export function done(text: string): void {
  line(paragraph(text, chalk.green('✔')))
}

export function warn(text: string): void {
  line(paragraph(text, chalk.yellow('!')))
}

export function refused({message, hint}: Pick<Refusal, 'message' | 'hint'>): void {
  line(paragraph(`${capitalised(message)}.\n${hint}`, chalk.red('✖')))
}

export function heading(text: string): void {
  line(`\n${chalk.bold.underline(text)}\n`)
}
