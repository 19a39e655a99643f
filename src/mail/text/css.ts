// As much CSS as it takes to tell whether text can be seen.
export type Declarations = Map<string, string>
/** Declarations by simple selector: `p`, `.note`, `p.note` or `#top`. */
export type StyleSheet = Map<string, Declarations>

const RELEVANT =
  /^(?:display|visibility|opacity|color|background(?:-color|-image)?|font(?:-size|-weight)?|letter-spacing|white-space|overflow(?:-[xy])?|(?:max-)?(?:width|height)|position|left|right|top|text-indent|margin-(?:left|top)|clip(?:-path)?|transform)$/
const SIMPLE_SELECTOR = /^(?:[a-z][a-z\d]*)?(?:[.#][\w-]+)?$/
const IMPORTANT = '!important'
const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)/g

/** Lays one declaration over the others. One marked important yields only to its like. */
function declare(into: Declarations, name: string, value: string): void {
  if (value.endsWith(IMPORTANT) || !into.get(name)?.endsWith(IMPORTANT)) into.set(name, value)
}

function parseDeclarations(css: string, into: Declarations = new Map()): Declarations {
  for (const declaration of css.replace(COMMENT, '').toLowerCase().split(';')) {
    const colon = declaration.indexOf(':')
    const name = declaration.slice(0, colon).trim()
    if (colon > 0 && RELEVANT.test(name)) declare(into, name, declaration.slice(colon + 1, colon + 200).trim())
  }
  return into
}

/** Rules outside any at-rule. Those inside `@media` hold only on some screens. */
function* topLevelRules(css: string): Generator<[selectors: string, body: string]> {
  let depth = 0
  let start = 0
  let selectors = ''
  for (const {0: mark, index} of css.matchAll(/[{};]/g)) {
    if (mark === '{' && depth++ === 0) selectors = css.slice(start, index).trim()
    else if (mark === '}' && depth > 0 && --depth === 0) {
      if (!selectors.startsWith('@')) yield [selectors, css.slice(start, index)]
    } else if (depth > 0) continue
    start = index + 1
  }
}

function addRule(sheet: StyleSheet, selector: string, declarations: Declarations): void {
  const subject = selector.split(/[\s>+~]+/).at(-1) ?? ''
  if (!subject || !SIMPLE_SELECTOR.test(subject)) return
  const rule = sheet.get(subject) ?? new Map()
  sheet.set(subject, rule)
  for (const [name, value] of declarations) {
    if (subject === selector) declare(rule, name, value)
    // A rule that may or may not apply must not get visible text removed.
    else if (name === 'color' || name.startsWith('background')) rule.set(name, rule.get(name) ?? 'unknown')
    else if (name === 'font-size' && Number.parseFloat(value) > 0) rule.set(name, rule.get(name) ?? 'medium')
  }
}

export function readStyleSheet(html: string): StyleSheet {
  const sheet: StyleSheet = new Map()
  for (const [, css = ''] of html.matchAll(/<style\b[^<>]{0,500}>([\s\S]*?)(?:<\/style|$)/gi)) {
    for (const [selectors, body] of topLevelRules(css.replace(COMMENT, '').replace(/<!--|-->/g, ''))) {
      const declarations = parseDeclarations(body)
      for (const selector of selectors.toLowerCase().split(',')) addRule(sheet, selector.trim(), declarations)
    }
  }
  return sheet
}

function selectorsOf(tag: string, attributes: Record<string, string>): string[] {
  const classes =
    attributes.class
      ?.toLowerCase()
      .split(/\s+/, 50)
      .map((name) => `.${name}`) ?? []
  const id = attributes.id ? [`#${attributes.id.toLowerCase()}`] : []
  return [tag, ...[...classes, ...id].flatMap((name) => [name, tag + name])]
}

/** The declarations that apply to an element, from the sheet and its own style attribute. */
export function styleOf(sheet: StyleSheet, tag: string, attributes: Record<string, string>): Declarations {
  const style: Declarations = new Map()
  for (const selector of sheet.size > 0 ? selectorsOf(tag, attributes) : []) {
    for (const [name, value] of sheet.get(selector) ?? []) declare(style, name, value)
  }
  if (attributes.style) parseDeclarations(attributes.style, style)
  for (const [name, value] of style) if (value.includes('!')) style.set(name, value.slice(0, value.indexOf('!')).trim())
  return style
}
