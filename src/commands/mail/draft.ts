import {savedDraftText} from '../../client/text/acting.js'
import type {Answer} from '../../client/text/frame.js'
import {draftFields, draftFlags} from './_draft.js'
import {accountFlag, MailCommand} from './_mail.js'

export default class Draft extends MailCommand {
  static override summary = 'Write a draft: new, a reply or a forward. Nothing is sent.'
  static override examples = [
    '<%= config.bin %> mail draft --to ann@example.org --subject Lunch --body "Noon on Friday?"',
    '<%= config.bin %> mail draft --reply-to MESSAGE_ID --body-file reply.md',
    '<%= config.bin %> mail draft --forward MESSAGE_ID --to bob@example.org',
  ]
  static override flags = {account: accountFlag, ...draftFlags}

  async run(): Promise<Answer<'POST /drafts'>> {
    const {flags} = await this.parse(Draft)
    const api = await this.connect(flags)
    return this.show(
      await api.call('POST /drafts', {account: flags.account, ...(await draftFields(flags))}),
      savedDraftText,
    )
  }
}
