import type {Declarations} from './css.js'

/** Red, green, blue and alpha, or undefined when it cannot be known. */
type Colour = readonly [number, number, number, number] | undefined

/** How an element's text appears, as far as children inherit it. */
export interface Look {
  /** Out of the page, and no child can come back. */
  removed: boolean
  invisible: boolean
  fontSize: number
  colour: Colour
  background: Colour
  emphasised: boolean
  preformatted: boolean
}

const WHITE = [255, 255, 255, 1] as const
const BLACK = [0, 0, 0, 1] as const
const CLEAR = [0, 0, 0, 0] as const
const BASE_SIZE = 16

export const PAGE_LOOK: Look = {
  removed: false,
  invisible: false,
  fontSize: BASE_SIZE,
  colour: BLACK,
  background: WHITE,
  emphasised: false,
  preformatted: false,
}

const NAMED_COLOURS = new Map(
  Object.entries({
    white: 'fff',
    snow: 'fffafa',
    ivory: 'fffff0',
    ghostwhite: 'f8f8ff',
    whitesmoke: 'f5f5f5',
    black: '000',
    red: 'f00',
    blue: '00f',
    green: '008000',
    yellow: 'ff0',
    gray: '808080',
    grey: '808080',
    silver: 'c0c0c0',
    navy: '000080',
    transparent: '0000',
  }),
)
const UNITS = new Map(Object.entries({'': 1, px: 1, pt: 4 / 3, rem: BASE_SIZE, mm: 3.8, cm: 38, in: 96}))
const NEVER_SHOWN = new Set(['title', 'template', 'noembed', 'noframes', 'datalist', 'xml', 'iframe', 'desc'])
const EMPHASIS = new Set(['b', 'strong', 'h1', 'h2', 'h3', 'h4', 'code', 'kbd', 'tt', 'mark'])

function parseColour(value: string): Colour {
  if (value.startsWith('rgb')) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = value.match(/[\d.]+/g)?.map(Number) ?? []
    return [red, green, blue, alpha]
  }
  if (/^hsla?\([^,\s]+[,\s]+[^,\s]+[,\s]+(?:99|100)%/.test(value)) return WHITE
  const hex = NAMED_COLOURS.get(value) ?? value.replace('#', '')
  if (!/^(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(hex)) return undefined
  const pairs = (hex.length < 6 ? hex.replace(/./g, '$&$&') : hex).match(/../g) ?? []
  const [red = 0, green = 0, blue = 0, alpha = 255] = pairs.map((pair) => Number.parseInt(pair, 16))
  return [red, green, blue, alpha / 255]
}

function pixels(value: string | undefined, relativeTo = BASE_SIZE): number | undefined {
  if (value === undefined) return undefined
  const [, amount, unit = ''] = /^(-?[\d.]+)([a-z%]*)/.exec(value) ?? []
  if (amount === undefined) return undefined
  return (
    Number(amount) * (unit === 'em' ? relativeTo : unit === '%' ? relativeTo / 100 : (UNITS.get(unit) ?? BASE_SIZE))
  )
}

function isRemoved(style: Declarations): boolean {
  const atMost = (limit: number, ...names: string[]): boolean =>
    names.some((name) => (pixels(style.get(name)) ?? Infinity) <= limit)
  const clips = ['overflow', 'overflow-x', 'overflow-y'].some((name) => /hidden|clip/.test(style.get(name) ?? ''))
  return (
    style.get('display') === 'none' ||
    Number.parseFloat(style.get('opacity') ?? '1') <= 0.05 ||
    (clips && atMost(1, 'height', 'max-height', 'width', 'max-width')) ||
    atMost(-500, 'text-indent', 'margin-left', 'margin-top') ||
    (style.has('position') && atMost(-500, 'left', 'right', 'top')) ||
    /^rect\((?:[01](?:px)?[, ]{0,2}){4}\)/.test(style.get('clip') ?? '') ||
    /^(?:inset\((?:50|100)%|circle\(0)/.test(style.get('clip-path') ?? '') ||
    /scale[xy]?\(0[,)]/.test(style.get('transform') ?? '')
  )
}

function fontSizeOf(inherited: number, tag: string, attributes: Record<string, string>, style: Declarations): number {
  const value = style.get('font-size') ?? style.get('font')?.match(/(?:^| )(0(?![.\d])|[\d.]+(?:px|pt|r?em|%))/)?.[1]
  if (value === undefined) return tag === 'font' && attributes.size ? BASE_SIZE : inherited
  return value === 'inherit' ? inherited : (pixels(value, inherited) ?? BASE_SIZE)
}

function colourOf(inherited: Colour, tag: string, attributes: Record<string, string>, style: Declarations): Colour {
  const value = style.get('color') ?? (tag === 'font' ? attributes.color : tag === 'body' ? attributes.text : undefined)
  if (value === undefined) return tag === 'a' && attributes.href ? undefined : inherited
  return value === 'inherit' ? inherited : parseColour(value.trim().toLowerCase())
}

function backgroundOf(inherited: Colour, attributes: Record<string, string>, style: Declarations): Colour {
  const images = `${style.get('background-image')} ${style.get('background')}`
  if (attributes.background || /url\(|gradient\(|unknown/.test(images)) return undefined
  const value = style.get('background-color') ?? style.get('background') ?? attributes.bgcolor?.trim().toLowerCase()
  if (!value) return inherited
  const colour = /^(?:none|inherit|initial|unset)/.test(value) ? CLEAR : parseColour(value)
  if (colour?.[3] === 0) return inherited
  return colour?.[3] === 1 ? colour : undefined
}

export function lookOf(parent: Look, tag: string, attributes: Record<string, string>, style: Declarations): Look {
  const fontSize = fontSizeOf(parent.fontSize, tag, attributes, style)
  const visibility = style.get('visibility')
  return {
    removed: parent.removed || NEVER_SHOWN.has(tag) || 'hidden' in attributes || (style.size > 0 && isRemoved(style)),
    invisible: visibility ? visibility === 'hidden' || visibility === 'collapse' : parent.invisible,
    fontSize,
    colour: colourOf(parent.colour, tag, attributes, style),
    background: backgroundOf(parent.background, attributes, style),
    emphasised:
      parent.emphasised ||
      EMPHASIS.has(tag) ||
      fontSize >= 20 ||
      /^(?:bold|[6-9]00)/.test(style.get('font-weight') ?? '') ||
      (pixels(style.get('letter-spacing')) ?? 0) >= 2,
    preformatted: parent.preformatted || tag === 'pre' || Boolean(style.get('white-space')?.startsWith('pre')),
  }
}

function blendsIn({colour, background}: Look): boolean {
  if (!colour) return false
  if (colour[3] <= 0.05) return true
  return background !== undefined && [0, 1, 2].every((at) => Math.abs((colour[at] ?? 0) - (background[at] ?? 0)) <= 12)
}

export function hidesText(look: Look): boolean {
  return look.removed || look.invisible || look.fontSize <= 3 || blendsIn(look)
}
