// Runs the sandbox on a pseudo-terminal and saves what it draws as docs/*.svg: node scripts/run.js scripts/picture.ts
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import stringWidth from 'string-width'
import {homeAt} from '../src/common/home.js'
import {packagePath} from '../src/common/package.js'
import {KEYS, onScreen} from '../test/dashboard/screen.js'
import {socketCalls} from '../test/support/rig.js'

const SIZE = {cols: 150, rows: 28}
const CELL = {width: 8.4, height: 17}
const MARGIN = 14
const [PAPER, INK, FAINT] = ['#14171f', '#d9dee8', '#7d8698']
const COLOURS = {31: '#f47c85', 32: '#8fd38a', 33: '#ecc577', 36: '#6cc7d9', 39: undefined}
const EFFECTS = {
  1: {bold: true},
  2: {dim: true},
  22: {bold: false, dim: false},
  7: {inverse: true},
  27: {inverse: false},
}
// Frames are drawn as lines, since few fonts make them meet. Each starts at the middle of its cell.
const [X, Y] = [CELL.width / 2, CELL.height / 2]
const STROKES = {
  '─': `m-${X} 0h${2 * X}`,
  '│': `m0 -${Y}v${2 * Y}`,
  '╭': `m${X} 0q-${X} 0 -${X} ${Y}`,
  '╮': `m-${X} 0q${X} 0 ${X} ${Y}`,
  '╰': `m${X} 0q-${X} 0 -${X} -${Y}`,
  '╯': `m-${X} 0q${X} 0 ${X} -${Y}`,
}

const round = (value) => Math.round(value * 10) / 10

/** A row's words, gaps and frame characters, each with its column and style. */
function piecesOf(row) {
  const pieces = []
  let [style, column] = [{}, 0]
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the terminal's escapes
  for (const [text, code] of row.matchAll(/\x1b\[(\d+)m| +|[─│╭╮╰╯]|[^\x1b ─│╭╮╰╯]+(?: [^\x1b ─│╭╮╰╯]+)*/g)) {
    if (code) style = {...style, ...(code in COLOURS ? {colour: COLOURS[code]} : EFFECTS[code])}
    else pieces.push({...style, text, column, cells: stringWidth(text)})
    column += code ? 0 : stringWidth(text)
  }
  return pieces
}

function toSvg(rows, title) {
  const [shapes, texts, strokes] = [[], [], new Map()]
  for (const [at, row] of rows.entries()) {
    for (const {text, column, cells, colour, bold, dim, inverse} of piecesOf(row)) {
      const [x, y, width] = [MARGIN + column * CELL.width, MARGIN + at * CELL.height, cells * CELL.width].map(round)
      const ink = colour ?? (dim ? FAINT : INK)
      const escaped = text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
      const look = `fill="${inverse ? PAPER : ink}"${bold ? ' font-weight="bold"' : ''}`
      if (inverse)
        shapes.push(`<rect x="${x}" y="${y}" width="${round(width + 0.6)}" height="${CELL.height}" fill="${ink}"/>`)
      if (STROKES[text]) strokes.set(ink, `${strokes.get(ink) ?? ''}M${round(x + X)} ${y + Y}${STROKES[text]}`)
      else if (text.trim()) texts.push(`<text x="${x}" y="${y + 13}" textLength="${width}" ${look}>${escaped}</text>`)
    }
  }
  const [width, height] = [SIZE.cols * CELL.width + 2 * MARGIN, SIZE.rows * CELL.height + 2 * MARGIN]
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-size="14" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace">`,
    `<title>${title}</title>`,
    `<rect width="${width}" height="${height}" rx="10" fill="${PAPER}"/>`,
    ...shapes,
    ...[...strokes].map(([ink, path]) => `<path d="${path}" fill="none" stroke="${ink}"/>`),
    ...texts,
    '</svg>\n',
  ].join('\n')
}

const home = homeAt(mkdtempSync(join(tmpdir(), 'pm-picture-')))
const {pty, screen, shows, until, close} = onScreen(['serve', '--sandbox', '--home', home.dir], {
  ...SIZE,
  env: {NO_COLOR: ''},
})
const save = (name, title) => writeFileSync(packagePath('docs', name), toSvg(screen.rows, title))
const selected = () => screen.lines.find((line) => line.includes('› '))?.slice(0, 80)
try {
  await shows('Approvals (1)')
  const agent = socketCalls(home)
  const [question] = (await agent.get('/search?q=subject:"spring+launch"+in:inbox')).body.messages
  const draft = {reply_to: question.id, body: 'Hi Priya,\n\nTuesday works. I will bring the proofs.'}
  const {id} = (await agent.post('/drafts', draft)).body
  await agent.post(`/drafts/${id}/send`)
  await shows('Approvals (2)')
  pty.write('1')
  await shows('The staging site')
  while (!selected().includes('The staging site')) {
    const before = selected()
    pty.write(KEYS.down)
    await until(() => selected() !== before)
  }
  await shows('[REDACTED]')
  save('dashboard.svg', 'The dashboard: sorted and withheld mail, and one mail as the agent sees it')
  await agent.patch(`/drafts/${id}`, {cc: ['ann@example.org']})
  pty.write('2')
  await shows('Changed:')
  save('approvals.svg', 'The queue of approvals, and a reply that waits for the owner')
} finally {
  await close()
  rmSync(home.dir, {recursive: true, force: true})
}
