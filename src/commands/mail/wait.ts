import {Flags} from '@oclif/core'
import {awaitOutcome} from '../../client/outcome.js'
import type {WireApproval} from '../../client/wire/areas/acting.js'
import {accountFlag, idArg, MailCommand} from './_mail.js'

export default class Wait extends MailCommand {
  static override summary = "Wait for the owner's decision."
  static override description = 'Exits with 0 if it was done, 5 if it is still undecided, and 6 otherwise.'
  static override examples = ['<%= config.bin %> mail wait APPROVAL_ID --seconds 600']
  static override args = {id: idArg("The approval's id.")}
  static override flags = {
    account: accountFlag,
    seconds: Flags.integer({summary: 'How long to wait. 0 only looks.', default: 45, min: 0, helpValue: 'N'}),
  }

  async run(): Promise<WireApproval> {
    const {args, flags} = await this.parse(Wait)
    const api = await this.connect(flags)
    return this.showDecision(await awaitOutcome(api, {...args, account: flags.account, wait: flags.seconds}), true)
  }
}
