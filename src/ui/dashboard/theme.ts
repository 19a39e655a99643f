// The one place where text becomes terminal output. Ink lets escapes through, so every span is made printable here.
import {Chalk} from 'chalk'
import stringWidth from 'string-width'
import {printableLine} from '../../common/printable.js'
import {fit} from '../table.js'
import type {Line, Tone} from './text.js'

export type Theme = Record<Tone, (text: string) => string>

/** The terminal's own sixteen colours, which suit light and dark schemes alike. Weight and inversion are not colour. */
export function themeFor(coloured: boolean): Theme {
  const {bold, dim, inverse, cyan, green, yellow, red} = new Chalk({level: 1})
  const plain = (text: string): string => text
  const shared = {plain, dim, bold}
  if (!coloured)
    return {
      ...shared,
      accent: plain,
      good: plain,
      warn: bold,
      bad: bold,
      key: bold,
      chosen: inverse,
      alarm: inverse.bold,
    }
  const colours = {accent: cyan, good: green, warn: yellow, bad: red}
  return {...shared, ...colours, key: cyan.bold, chosen: cyan.inverse, alarm: yellow.inverse.bold}
}

export function styled(line: Line, width: number, theme: Theme): string {
  let [output, room] = ['', width]
  for (const {text, tone} of line) {
    const clean = printableLine(text)
    const cells = stringWidth(clean)
    if (cells > room) return output + theme[tone](fit(clean, room))
    output += theme[tone](clean)
    room -= cells
  }
  return output
}
