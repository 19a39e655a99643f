import {Flags} from '@oclif/core'
import {recordsText} from '../../client/text/brief.js'
import type {Answer} from '../../client/text/frame.js'
import {accountsFlag, idArg, MailCommand, offsetFlag} from './_mail.js'

export default class Records extends MailCommand {
  static override summary = 'List trips, bills, contacts or follow-ups that were taken from mail.'
  static override examples = [
    '<%= config.bin %> mail records travel',
    '<%= config.bin %> mail records contacts --query ann',
  ]
  static override args = {worker: idArg("travel, invoices, contacts, follow-ups, or one of the owner's own.")}
  static override flags = {
    account: accountsFlag,
    query: Flags.string({summary: 'Keep the records that contain this text.', helpValue: 'TEXT'}),
    max: Flags.integer({summary: 'How many to show.', default: 20, min: 1, helpValue: 'N'}),
    offset: offsetFlag,
  }

  async run(): Promise<Answer<'GET /records/{worker}'>> {
    const {args, flags} = await this.parse(Records)
    const {account, query: q, max, offset} = flags
    const api = await this.connect(flags)
    return this.show(await api.call('GET /records/{worker}', {...args, account, q, max, offset}), recordsText)
  }
}
