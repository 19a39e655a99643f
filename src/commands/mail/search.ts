import {Args, Flags} from '@oclif/core'
import type {Answer} from '../../client/text/frame.js'
import {DEFAULT_HITS, searchText} from '../../client/text/reading.js'
import {accountsFlag, MailCommand} from './_mail.js'

export default class Search extends MailCommand {
  static override summary = "Search with Gmail's query syntax, newest first."
  static override examples = [
    '<%= config.bin %> mail search in:inbox is:unread',
    `<%= config.bin %> mail search 'subject:"spring launch" newer_than:7d' --full`,
  ]
  static override strict = false
  // A query may start with a minus sign.
  static '--' = false
  static override args = {query: Args.string({description: 'Without one, the newest mail.', ignoreStdin: true})}
  static override flags = {
    account: accountsFlag,
    max: Flags.integer({summary: 'How many to show, up to 100.', default: DEFAULT_HITS, min: 1, helpValue: 'N'}),
    full: Flags.boolean({summary: 'Show the bodies too.'}),
    'page-token': Flags.string({summary: 'Go on from the last page.', aliases: ['page_token'], helpValue: 'TOKEN'}),
  }

  async run(): Promise<Answer<'GET /search'>> {
    const {argv, flags} = await this.parse(Search)
    const mistyped = argv.find((word) => /^--\w/.test(String(word)))
    if (mistyped) this.error(`Nonexistent flag: ${mistyped}`)
    const {account, max, full, 'page-token': page_token} = flags
    const input = {q: argv.join(' '), account, max, page_token, view: full ? 'full' : 'brief'} as const
    return this.show(await (await this.connect(flags)).call('GET /search', input), searchText)
  }
}
