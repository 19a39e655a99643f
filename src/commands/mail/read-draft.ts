import {draftText} from '../../client/text/acting.js'
import type {Answer} from '../../client/text/frame.js'
import {accountFlag, idArg, MailCommand} from './_mail.js'

export default class ReadDraft extends MailCommand {
  static override summary = "Read one of the agent's own drafts as it is now."
  static override examples = ['<%= config.bin %> mail read-draft DRAFT_ID']
  static override args = {id: idArg("The draft's id.")}
  static override flags = {account: accountFlag}

  async run(): Promise<Answer<'GET /drafts/{id}'>> {
    const {args, flags} = await this.parse(ReadDraft)
    const api = await this.connect(flags)
    return this.show(await api.call('GET /drafts/{id}', {...args, account: flags.account}), draftText)
  }
}
