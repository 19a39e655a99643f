import {getDocumentProxy} from 'unpdf'
import {MAX_TEXT, unreadable} from './types.js'

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>
type Page = Awaited<ReturnType<Pdf['getPage']>>

/** A run of text and its place on the page as displayed, measured from the top left. */
interface Run {
  text: string
  x: number
  y: number
  width: number
  height: number
}

export async function pdfText(bytes: Buffer): Promise<string> {
  const pages = await readPages(bytes).catch((error: Error) => {
    throw unreadable(error.name === 'PasswordException' ? 'the PDF is encrypted with a password' : 'the PDF is damaged')
  })
  if (!pages.some(Boolean)) throw unreadable('the PDF has no text: it is probably a scan, and images are not read')
  return pages.map((text, index) => text || `[page ${index + 1} has no text; it may be a scan]`).join('\n\n')
}

async function readPages(bytes: Buffer): Promise<string[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {verbosity: 0})
  const pages: string[] = []
  for (let length = 0; pages.length < pdf.numPages && length <= MAX_TEXT; ) {
    const text = await pageText(await pdf.getPage(pages.length + 1))
    pages.push(text)
    length += text.length + 2
  }
  return pages
}

async function pageText(page: Page): Promise<string> {
  const viewport = page.getViewport({scale: 1})
  const runs = (await page.getTextContent()).items.flatMap((item): Run[] => {
    if (!('str' in item) || !item.str.trim()) return []
    const [x, y] = viewport.convertToViewportPoint(item.transform[4], item.transform[5])
    return [{text: item.str, x, y, width: item.width, height: item.height}]
  })
  const text = runs.map((run, index) => gapBetween(runs[index - 1], run) + run.text).join('')
  const fields = await filledFields(page)
  page.cleanup()
  return [text, ...fields].join('\n').trim()
}

/** A PDF holds no spaces between cells, only positions. Without a mark, a quantity would run into its price. */
function gapBetween(previous: Run | undefined, run: Run): string {
  if (!previous) return ''
  const size = Math.max(previous.height, run.height, 1)
  const drop = Math.abs(run.y - previous.y)
  if (drop > size / 2) return drop > 2.2 * size ? '\n\n' : '\n'
  const gap = Math.max(run.x - previous.x - previous.width, previous.x - run.x - run.width)
  if (gap > 1.5 * size) return ' | '
  return gap > size / 10 ? ' ' : ''
}

/** What was typed into a form is not part of the page's text. */
async function filledFields(page: Page): Promise<string[]> {
  const annotations = await page.getAnnotations().catch(() => [])
  return annotations
    .filter(({fieldValue, hidden, password}) => fieldValue?.length > 0 && fieldValue !== 'Off' && !hidden && !password)
    .map(({alternativeText, fieldName, fieldValue}) => `${alternativeText || fieldName}: ${fieldValue}`)
}
