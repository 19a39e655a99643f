import type {Answer} from '../../client/text/frame.js'
import {messageText} from '../../client/text/reading.js'
import {accountFlag, idArg, MailCommand, offsetFlag} from './_mail.js'

export default class Read extends MailCommand {
  static override summary = 'Read one message.'
  static override examples = [
    '<%= config.bin %> mail read MESSAGE_ID',
    '<%= config.bin %> mail read MESSAGE_ID --offset 20000',
  ]
  static override args = {id: idArg("The message's id.")}
  static override flags = {account: accountFlag, offset: offsetFlag}

  async run(): Promise<Answer<'GET /message/{id}'>> {
    const {args, flags} = await this.parse(Read)
    const api = await this.connect(flags)
    return this.show(
      await api.call('GET /message/{id}', {...args, account: flags.account, offset: flags.offset}),
      messageText,
    )
  }
}
