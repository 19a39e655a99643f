// Fuzzes our own parsers with random fragments repeated many times, and reports the worst growth at ten times the size.
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {isRefusal} from '../src/common/refusal.js'
import {createChecker} from '../src/mail/check.js'
import {parseQuery} from '../src/mail/query/parse.js'
import {readMailFiles} from '../src/mail/raw/files.js'
import {htmlToText} from '../src/mail/text/html.js'
import {Uncheckable} from '../src/mail/text/limits.js'
import {defaultPolicy} from '../src/policy/defaults.generated.js'
import {seeded} from '../test/support/generated-mail.js'
import {report} from './stage.js'

const SHAPES = 150
/** Shorter times are mostly noise. */
const FLOOR_MS = 2

function parsers(mbox) {
  const checker = createChecker(defaultPolicy.scrub)
  const mailOf = (text) => ({
    headers: [{name: 'From', value: 'a@example.org'}],
    body: {data: Buffer.from(text).toString('base64url')},
  })
  return {
    query: {
      size: 20_000,
      pieces: ['a', ' ', ' OR ', '(', ')', '{', '}', '"', '-', 'from:', ' AROUND 3 ', ':', '|', '+', '語'],
      run: (text) => parseQuery(text, {characters: text.length, depth: 10}),
    },
    'HTML to text': {
      size: 50_000,
      pieces: [
        '<p>',
        '</p>',
        '<td>',
        '<tr>',
        '<li>',
        '<br>',
        '<',
        '&amp;',
        '&',
        '<!--',
        '-->',
        '<a href="http://a.example/x">',
        '</a>',
        '<style>.a p{',
        '}</style>',
        ' ',
        'word',
        '"',
      ],
      run: htmlToText,
    },
    scrubber: {
      size: 50_000,
      pieces: [
        'code',
        ' password: ',
        '1',
        '482913',
        ' ',
        '\n',
        '-',
        '.',
        'a',
        'Zk3',
        'https://',
        'a.example/',
        '?t=',
        '@',
        '> ',
        '\u200b',
        '码',
        ':',
        '=',
      ],
      run: (text) => checker.check(mailOf(text)),
    },
    mbox: {
      size: 200_000,
      pieces: [
        '\nFrom a@example.org Mon Jan  4 10:00:00 2027\n',
        'Subject: x\n',
        '\n',
        '\r\n',
        '>From ',
        '>',
        'From ',
        'text ',
        ' ',
      ],
      async run(text) {
        writeFileSync(mbox, `From a@example.org Mon Jan  4 10:00:00 2027\nSubject: first\n\n${text}`)
        for await (const _mail of readMailFiles([mbox], () => {}));
      },
    },
  }
}

/** The better of two, in CPU time. A refusal at a stated limit is an answer; any other error ends the benchmark. */
async function cost(run, text) {
  const once = async () => {
    const before = process.cpuUsage()
    try {
      await run(text)
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof Uncheckable)) throw error
    }
    const {user, system} = process.cpuUsage(before)
    return (user + system) / 1000
  }
  return Math.max(FLOOR_MS, Math.min(await once(), await once()))
}

export async function growth(seed) {
  const random = seeded(seed)
  const dir = mkdtempSync(join(tmpdir(), 'pm-bench-'))
  for (const [name, {size, pieces, run}] of Object.entries(parsers(join(dir, 'fuzz.mbox')))) {
    const results = []
    for (let shape = 0; shape < SHAPES; shape++) {
      const fragment = Array.from({length: random.int(1, 5)}, () => random.pick(pieces)).join('')
      const [small, large] = [
        await cost(run, ''.padEnd(size, fragment)),
        await cost(run, ''.padEnd(10 * size, fragment)),
      ]
      results.push({fragment, ratio: large / small, large})
    }
    const worst = results.reduce((a, b) => (b.ratio > a.ratio ? b : a))
    report(`${name}, from ${size} to ${10 * size} characters`, {
      slowest: Math.max(...results.map(({large}) => large)),
      'worst growth': `${worst.ratio.toFixed(1)}× on ${JSON.stringify(worst.fragment)}`,
    })
  }
  rmSync(dir, {recursive: true})
}
