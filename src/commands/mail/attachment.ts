import type {Answer} from '../../client/text/frame.js'
import {attachmentText} from '../../client/text/reading.js'
import {accountFlag, idArg, MailCommand, offsetFlag} from './_mail.js'

export default class Attachment extends MailCommand {
  static override summary = "Read an attachment's text."
  static override examples = ['<%= config.bin %> mail attachment MESSAGE_ID 1']
  static override args = {id: idArg("The message's id."), part: idArg('The part, from its Attachment line.')}
  static override flags = {account: accountFlag, offset: offsetFlag}

  async run(): Promise<Answer<'GET /message/{id}/attachments/{part}'>> {
    const {args, flags} = await this.parse(Attachment)
    const api = await this.connect(flags)
    return this.show(
      await api.call('GET /message/{id}/attachments/{part}', {...args, account: flags.account, offset: flags.offset}),
      attachmentText,
    )
  }
}
