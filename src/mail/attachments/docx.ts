import {createRequire} from 'node:module'
import mammoth from 'mammoth'
import {htmlToText} from '../text/html.js'
import {unreadable} from './types.js'

interface Archive {
  exists(name: string): boolean
  read(name: string, encoding?: string): Promise<unknown>
}

interface Element {
  type?: string
  isHeader?: boolean
  fontSize?: number | null
  children?: Element[]
}

const HIDDEN = /<w:vanish(?: w:val="(?:1|true|on)")? ?\/>/g
/** mammoth drops these fields with their values, such as a merged name or date. */
const SIMPLE_FIELD = /<\/?w:fldSimple\b[^<>]*>/g
const SMALLEST_READABLE_POINTS = 2

/** Goes by way of HTML, which keeps lists and tables. Images are never unpacked. */
export async function docxText(bytes: Buffer): Promise<string> {
  const html = await toHtml(bytes).catch(() => {
    throw unreadable('the Word document is damaged')
  })
  const text = htmlToText(html.replaceAll('<s>', '[struck out: ').replaceAll('</s>', '] '))
  if (!text.trim()) throw unreadable('the Word document has no text: it may hold only a scan, and images are not read')
  return text
}

async function toHtml(bytes: Buffer): Promise<string> {
  const input = {file: await openArchive(bytes)} as unknown as Parameters<typeof mammoth.convertToHtml>[0]
  const convertImage = mammoth.images.imgElement(async () => ({src: ''}))
  const options = {
    convertImage,
    transformDocument: asRead,
    styleMap: ['comment-reference => sup'],
    includeEmbeddedStyleMap: false,
  }
  return (await mammoth.convertToHtml(input, options)).value
}

/** mammoth ignores Word's "hidden" mark but reports font sizes, so hidden text is presented to it as tiny. */
async function openArchive(bytes: Buffer): Promise<Archive> {
  const archive: Archive = await createRequire(import.meta.url)('mammoth/lib/zipfile.js').openArrayBuffer(bytes)
  const read: Archive['read'] = async (name, encoding) => {
    const content = await archive.read(name, encoding)
    return typeof content === 'string'
      ? content.replace(HIDDEN, '<w:sz w:val="1"/>').replace(SIMPLE_FIELD, '')
      : content
  }
  return {...archive, read}
}

/** Without tiny text. A table gets a header, which keeps its empty and its long cells in their columns. */
function asRead(element: Element): Element {
  const isReadable = ({fontSize}: Element): boolean => (fontSize ?? Infinity) >= SMALLEST_READABLE_POINTS
  const children = element.children?.filter(isReadable).map(asRead)
  if (element.type === 'table' && children?.[0]) children[0] = {...children[0], isHeader: true}
  return children ? {...element, children} : element
}
