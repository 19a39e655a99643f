import {Flags} from '@oclif/core'
import {briefText} from '../../client/text/brief.js'
import type {Answer} from '../../client/text/frame.js'
import {accountsFlag, MailCommand} from './_mail.js'

export default class Brief extends MailCommand {
  static override summary = 'Show what needs attention: important mail, replies, trips, bills and approvals.'
  static override examples = ['<%= config.bin %> mail brief', '<%= config.bin %> mail brief --since 3d --account all']
  static override flags = {
    account: accountsFlag,
    since: Flags.string({summary: 'An age such as 12h or 3d, or a date. 24h by default.', helpValue: 'WHEN'}),
  }

  async run(): Promise<Answer<'GET /brief'>> {
    const {flags} = await this.parse(Brief)
    const api = await this.connect(flags)
    return this.show(await api.call('GET /brief', {account: flags.account, since: flags.since}), briefText)
  }
}
