import type {Answer} from '../../client/text/frame.js'
import {accountFlag, idArg, MailCommand, waitFlag} from './_mail.js'

export default class Send extends MailCommand {
  static override summary = 'Ask the owner to approve sending a draft.'
  static override examples = ['<%= config.bin %> mail send DRAFT_ID', '<%= config.bin %> mail send DRAFT_ID --wait 600']
  static override args = {id: idArg("The draft's id.")}
  static override flags = {account: accountFlag, wait: waitFlag}

  async run(): Promise<Answer<'POST /drafts/{id}/send'>> {
    const {args, flags} = await this.parse(Send)
    const api = await this.connect(flags)
    return this.showOutcome(
      api,
      await api.call('POST /drafts/{id}/send', {...args, account: flags.account}),
      flags.wait,
    )
  }
}
