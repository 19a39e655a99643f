import {pipeline} from 'node:stream/promises'
import {Args, Flags} from '@oclif/core'
import {printableLine} from '../common/printable.js'
import type {PreviewRow} from '../mail/preview.js'
import {defaultPolicy} from '../policy/defaults.generated.js'
import {BaseCommand} from './_base.js'

export default class Preview extends BaseCommand {
  static override summary = 'Show what an agent would see of saved mail, and why.'
  static override description = 'Needs no setup and no daemon. Nothing is stored, and nothing leaves this machine.'
  static override examples = [
    '<%= config.bin %> preview message.eml',
    '<%= config.bin %> preview Takeout/Mail --summary',
    '<%= config.bin %> preview inbox.mbox --policy policy.json --json',
  ]
  static override enableJsonFlag = true
  static override strict = false
  static override args = {
    path: Args.string({description: '.eml files, mbox files, or folders of them.', required: true, ignoreStdin: true}),
  }
  static override flags = {
    policy: Flags.string({summary: 'Use this policy file instead of the defaults.', helpValue: 'FILE'}),
    summary: Flags.boolean({summary: 'Print only the totals.', exclusive: ['json']}),
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Preview)
    const {previewFiles} = await import('../mail/preview.js')
    const policy = flags.policy ? (await import('../policy/compile.js')).compilePolicyFile(flags.policy) : defaultPolicy
    const rows = previewFiles(argv as string[], policy.scrub, ({refusal}) => {
      process.stderr.write(`skipped: ${printableLine(refusal.message)}\n`)
    })
    // Rows are printed as they come, since an mbox can be larger than memory.
    const output = this.jsonEnabled() ? asJson(rows) : asText(rows, flags.summary)
    await pipeline(output, process.stdout, {end: false}).catch((error: NodeJS.ErrnoException) => {
      // A pager or `head` may stop reading.
      if (error.code !== 'EPIPE') throw error
    })
  }
}

async function* asJson(rows: AsyncIterable<PreviewRow>): AsyncGenerator<string> {
  let separator = '['
  for await (const row of rows) {
    yield `${separator}\n${JSON.stringify(row, null, 2)}`
    separator = ','
  }
  yield '\n]\n'
}

async function* asText(rows: AsyncIterable<PreviewRow>, onlySummary: boolean): AsyncGenerator<string> {
  const {formatRow, Summary} = await import('../ui/preview.js')
  const summary = new Summary()
  for await (const row of rows) {
    summary.add(row)
    if (!onlySummary) yield `${formatRow(row)}\n`
  }
  yield `${summary.format()}\n`
}
