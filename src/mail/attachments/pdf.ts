import {getDocumentProxy} from 'unpdf'
import {MAX_TEXT, unreadable} from './types.js'

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>
type Page = Awaited<ReturnType<Pdf['getPage']>>

/** A run of text and its place: `x` along its line, and `y` down the lines, however the text is turned. */
interface Run {
  text: string
  x: number
  y: number
  width: number
  height: number
}

const AMOUNT = /^[^\p{L}\d]{0,3}(?:[A-Z]{3} ?)?\d[\d.,' ]{0,20}[.,]\d\d[^\p{L}\d]{0,3}(?:[A-Z]{3})?$/u
const UNMAPPED = 'Chinese, Japanese or Korean text in a font that it does not include'
const NOTES = new Set(['FreeText', 'Text'])

export async function pdfText(bytes: Buffer): Promise<string> {
  const {pages, lacksFont} = await readPages(bytes).catch((error: Error) => {
    throw unreadable(error.name === 'PasswordException' ? 'the PDF is encrypted with a password' : 'the PDF is damaged')
  })
  if (lacksFont && !pages.some(Boolean)) throw unreadable(`the PDF has only ${UNMAPPED}`)
  if (!pages.some(Boolean)) throw unreadable('the PDF has no text: it is probably a scan, and images are not read')
  const texts = pages.map((text, index) => text || `[page ${index + 1} has no text; it may be a scan]`)
  return [...(lacksFont ? [`[not read: the PDF has ${UNMAPPED}]`] : []), ...texts].join('\n\n')
}

async function readPages(bytes: Buffer): Promise<{pages: string[]; lacksFont: boolean}> {
  let lacksFont = false
  // unpdf comes without Adobe's character maps, and pdf.js drops the text that needs one without a word.
  class BinaryDataFactory {
    fetch({kind}: {kind: string}): Promise<never> {
      lacksFont ||= kind === 'cMapUrl'
      return Promise.reject(new Error('not included'))
    }
  }
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {verbosity: 0, BinaryDataFactory})
  const pages: string[] = []
  for (let length = 0; pages.length < pdf.numPages && length <= MAX_TEXT; ) {
    const text = await pageText(await pdf.getPage(pages.length + 1))
    pages.push(text)
    length += text.length + 2
  }
  return {pages, lacksFont}
}

async function pageText(page: Page): Promise<string> {
  const drawn = (await page.getTextContent()).items.flatMap((item): Run[] => {
    if (!('str' in item) || !item.str.trim()) return []
    const [a, b, , , left, up] = item.transform
    const [cos, sin] = [Math.cos(Math.atan2(b, a)), Math.sin(Math.atan2(b, a))]
    return [
      {text: item.str, x: left * cos + up * sin, y: left * sin - up * cos, width: item.width, height: item.height},
    ]
  })
  const runs = withAmountsInRows(drawn.filter((run, index) => !overprints(drawn[index - 1], run)))
  const text = runs.map((run, index) => gapBetween(runs[index - 1], run) + run.text).join('')
  const fields = await typedText(page)
  page.cleanup()
  return [text, ...fields].join('\n').trim()
}

/** Some programs make text bold by drawing it twice. */
function overprints(previous: Run | undefined, run: Run): boolean {
  return previous?.text === run.text && Math.hypot(run.x - previous.x, run.y - previous.y) < run.height / 10
}

/** A form may draw all its labels and then all its amounts. Prose keeps its order, so that columns stay apart. */
function withAmountsInRows(runs: Run[]): Run[] {
  const lines: Run[][] = []
  const lineAt = new Map<number, Run[]>()
  for (const [index, run] of runs.entries()) {
    const y = Math.round(run.y)
    const isOnLine = (other: Run | undefined): boolean => other !== undefined && Math.round(other.y) === y
    const earlier = lineAt.get(y) ?? []
    const isStacked =
      isAmount(run) && !isOnLine(runs[index + 1]) && (isAmount(runs[index - 1]) || isAmount(runs[index + 1]))
    if (isOnLine(runs[index - 1]) || (isStacked && run.x > (earlier.at(-1)?.x ?? Infinity))) earlier.push(run)
    else {
      const line = [run]
      lines.push(line)
      lineAt.set(y, line)
    }
  }
  return lines.flat()
}

function isAmount(run: Run | undefined): boolean {
  return AMOUNT.test(run?.text.trim() ?? '')
}

/** A PDF holds no spaces between cells, only positions. Without a mark, a quantity would run into its price. */
function gapBetween(previous: Run | undefined, run: Run): string {
  if (!previous) return ''
  const size = Math.max(previous.height, run.height, 1)
  const drop = Math.abs(run.y - previous.y)
  if (drop > size / 2) return drop > 2.2 * size ? '\n\n' : '\n'
  const gap = Math.max(run.x - previous.x - previous.width, previous.x - run.x - run.width)
  if (gap > 1.1 * size) return ' | '
  return gap > size / 10 ? ' ' : ''
}

/** What was typed into a form or a note is not part of the page's text. */
async function typedText(page: Page): Promise<string[]> {
  const annotations = await page.getAnnotations().catch(() => [])
  const fields = annotations
    .filter(({fieldValue, hidden, password}) => fieldValue?.length > 0 && fieldValue !== 'Off' && !hidden && !password)
    .map(({alternativeText, fieldName, fieldValue}) => `${alternativeText || fieldName}: ${fieldValue}`)
  const notes = annotations.filter(({subtype, contentsObj}) => NOTES.has(subtype) && contentsObj?.str)
  return [...fields, ...notes.map(({contentsObj}) => `Note: ${contentsObj.str}`)]
}
