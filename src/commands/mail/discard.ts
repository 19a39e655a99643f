import {discardedText} from '../../client/text/acting.js'
import type {Answer} from '../../client/text/frame.js'
import {accountFlag, idArg, MailCommand} from './_mail.js'

export default class Discard extends MailCommand {
  static override summary = "Delete one of the agent's own drafts."
  static override examples = ['<%= config.bin %> mail discard DRAFT_ID']
  static override args = {id: idArg("The draft's id.")}
  static override flags = {account: accountFlag}

  async run(): Promise<Answer<'DELETE /drafts/{id}'>> {
    const {args, flags} = await this.parse(Discard)
    const api = await this.connect(flags)
    return this.show(await api.call('DELETE /drafts/{id}', {...args, account: flags.account}), discardedText)
  }
}
