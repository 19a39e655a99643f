import type {Answer} from '../../client/text/frame.js'
import {threadText} from '../../client/text/reading.js'
import {accountFlag, idArg, MailCommand} from './_mail.js'

export default class Thread extends MailCommand {
  static override summary = 'Read a conversation, oldest first, with repeated quotes folded.'
  static override examples = ['<%= config.bin %> mail thread THREAD_ID']
  static override args = {id: idArg("The thread's id.")}
  static override flags = {account: accountFlag}

  async run(): Promise<Answer<'GET /thread/{id}'>> {
    const {args, flags} = await this.parse(Thread)
    const api = await this.connect(flags)
    return this.show(await api.call('GET /thread/{id}', {...args, account: flags.account}), threadText)
  }
}
