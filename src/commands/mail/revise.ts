import {savedDraftText} from '../../client/text/acting.js'
import type {Answer} from '../../client/text/frame.js'
import {draftFields, draftFlags} from './_draft.js'
import {accountFlag, idArg, MailCommand} from './_mail.js'

export default class Revise extends MailCommand {
  static override summary = 'Change the named fields of a draft.'
  static override examples = [
    '<%= config.bin %> mail revise DRAFT_ID --body "One o\'clock suits me better."',
    '<%= config.bin %> mail revise DRAFT_ID --cc ""',
  ]
  static override args = {id: idArg("The draft's id.")}
  static override flags = {account: accountFlag, ...draftFlags}

  async run(): Promise<Answer<'PATCH /drafts/{id}'>> {
    const {args, flags} = await this.parse(Revise)
    const api = await this.connect(flags)
    return this.show(
      await api.call('PATCH /drafts/{id}', {...args, account: flags.account, ...(await draftFields(flags))}),
      savedDraftText,
    )
  }
}
