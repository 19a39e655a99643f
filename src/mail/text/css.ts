// As much CSS as it takes to tell whether text can be seen.
import {Budget} from './limits.js'

export type Declarations = Map<string, string>

/** An element as selectors see it, by names such as `p`, `.note` and `#top`. */
export interface Node {
  names: Set<string>
  parent: Node | undefined
}

/** One compound selector, such as `p.note.small`, and whether `>` ties it to the one before. */
interface Step {
  names: string[]
  isChild: boolean
}

interface Rule {
  steps: Step[]
  /** Specificity, then order in the sheet. */
  rank: number
  declarations: Declarations
}

/** Rules by the last name in their selector. */
export interface StyleSheet {
  rules: Map<string, Rule[]>
  budget: Budget
}

const RELEVANT =
  /^(?:display|visibility|opacity|color|background(?:-color|-image)?|font(?:-size|-weight)?|letter-spacing|white-space|overflow(?:-[xy])?|(?:max-)?(?:width|height)|position|left|right|top|text-indent|margin-(?:left|top)|clip(?:-path)?|transform)$/
const COMPOUND = /^(?:\*|[a-z][a-z\d]*)?(?:[.#][\w-]+){0,8}$/
const MAX_STEPS = 12
const MAX_RULES = 1e6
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

function stepsOf(selector: string): Step[] | undefined {
  const compounds = selector.replaceAll('>', ' >').replace(/> +/g, '>').trim().split(/\s+/)
  if (compounds.length > MAX_STEPS || !compounds.every((text) => COMPOUND.test(text.replace('>', '')))) return undefined
  return compounds.map((text) => ({names: text.match(/[.#]?[\w-]+/g) ?? ['*'], isChild: text.startsWith('>')}))
}

function specificity(steps: Step[]): number {
  const weightOf = (name: string): number => ({'#': 10_000, '.': 100, '*': 0})[name.charAt(0)] ?? 1
  return steps.flatMap(({names}) => names).reduce((sum, name) => sum + weightOf(name), 0)
}

/** A rule that may or may not apply must not get visible text removed. */
function withoutHiding(declarations: Declarations): Declarations {
  const doubts: Declarations = new Map()
  for (const [name, value] of declarations) {
    if (name === 'color' || name.startsWith('background')) doubts.set(name, 'unknown')
    else if (name === 'font-size' && Number.parseFloat(value) > 0) doubts.set(name, 'medium')
  }
  return doubts
}

function ruleOf(selector: string, declarations: Declarations, order: number): Rule | undefined {
  const steps = stepsOf(selector)
  if (steps) return {steps, declarations, rank: specificity(steps) * MAX_RULES + order}
  const subject = stepsOf(selector.split(/[\s>+~]+/).at(-1) ?? '')
  return subject && {steps: subject, declarations: withoutHiding(declarations), rank: -1}
}

function addRule({rules}: StyleSheet, rule: Rule | undefined): void {
  const name = rule?.declarations.size ? rule.steps.at(-1)?.names.at(-1) : undefined
  if (rule && name) rules.get(name)?.push(rule) ?? rules.set(name, [rule])
}

export function readStyleSheet(html: string, budget = new Budget()): StyleSheet {
  const sheet: StyleSheet = {rules: new Map(), budget}
  let order = 0
  for (const [, css = ''] of html.matchAll(/<style\b[^<>]{0,500}>([\s\S]*?)(?:<\/style|$)/gi)) {
    for (const [selectors, body] of topLevelRules(css.replace(COMMENT, '').replace(/<!--|-->/g, ''))) {
      budget.spend('rendering', 20 + (body.length >> 1))
      const declarations = parseDeclarations(body)
      for (const selector of declarations.size > 0 ? selectors.toLowerCase().split(',') : []) {
        budget.spend('rendering', 100)
        if (selector.trim()) addRule(sheet, ruleOf(selector.trim(), declarations, order++))
      }
    }
  }
  return sheet
}

export function nodeOf(
  sheet: StyleSheet,
  parent: Node | undefined,
  tag: string,
  attributes: Record<string, string>,
): Node | undefined {
  if (sheet.rules.size === 0) return undefined
  const names = new Set(['*', tag])
  for (const name of attributes.class?.toLowerCase().split(/\s+/, 50) ?? []) names.add(`.${name}`)
  if (attributes.id) names.add(`#${attributes.id.toLowerCase()}`)
  return {names, parent}
}

/** Recursion is as deep as the selector is long. */
function matches(sheet: StyleSheet, steps: Step[], at: number, node: Node): boolean {
  sheet.budget.spend('rendering')
  const step = steps[at]
  if (!step?.names.every((name) => node.names.has(name))) return false
  for (let above = node.parent; at > 0 && above; above = step.isChild ? undefined : above.parent)
    if (matches(sheet, steps, at - 1, above)) return true
  return at === 0
}

function rulesFor(sheet: StyleSheet, node: Node): Rule[] {
  return [...node.names]
    .flatMap((name) => sheet.rules.get(name) ?? [])
    .filter(({steps}) => matches(sheet, steps, steps.length - 1, node))
    .sort((a, b) => a.rank - b.rank)
}

/** The declarations that apply to an element, from the sheet and its own style attribute. Only a node knows its ancestors. */
export function styleOf(
  sheet: StyleSheet,
  tag: string,
  attributes: Record<string, string>,
  node = nodeOf(sheet, undefined, tag, attributes),
): Declarations {
  const inline = attributes.style
  const style: Declarations = new Map()
  for (const {declarations} of node ? rulesFor(sheet, node) : []) {
    sheet.budget.spend('rendering', declarations.size)
    for (const [name, value] of declarations) declare(style, name, value)
  }
  sheet.budget.spend('rendering', (inline?.length ?? 0) >> 1)
  if (inline) parseDeclarations(inline, style)
  for (const [name, value] of style) if (value.includes('!')) style.set(name, value.slice(0, value.indexOf('!')).trim())
  return style
}
