import mammoth from 'mammoth'
import {htmlToText} from '../text/html.js'
import {unreadable} from './types.js'

/** Goes by way of HTML, which keeps lists and tables. Images are never unpacked. */
export async function docxText(bytes: Buffer): Promise<string> {
  const options = {convertImage: mammoth.images.imgElement(async () => ({src: ''})), includeEmbeddedStyleMap: false}
  const {value: html} = await mammoth.convertToHtml({buffer: bytes}, options).catch(() => {
    throw unreadable('the Word document is damaged')
  })
  const text = htmlToText(html)
  if (!text.trim()) throw unreadable('the Word document has no text: it may hold only a scan, and images are not read')
  return text
}
