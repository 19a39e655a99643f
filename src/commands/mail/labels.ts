import type {Answer} from '../../client/text/frame.js'
import {labelsText} from '../../client/text/reading.js'
import {accountFlag, MailCommand} from './_mail.js'

export default class Labels extends MailCommand {
  static override summary = 'List the labels.'
  static override examples = ['<%= config.bin %> mail labels']
  static override flags = {account: accountFlag}

  async run(): Promise<Answer<'GET /labels'>> {
    const {flags} = await this.parse(Labels)
    const api = await this.connect(flags)
    return this.show(await api.call('GET /labels', {account: flags.account}), labelsText)
  }
}
