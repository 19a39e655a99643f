import {Flags} from '@oclif/core'
import {approvalId, describeOutcome} from './_approval.js'
import {OwnerCommand} from './_base.js'

export default class Reject extends OwnerCommand {
  static override summary = 'Refuse an action that is waiting for approval.'
  static override examples = [
    '<%= config.bin %> reject 3f9c2a7be014',
    '<%= config.bin %> reject --discard 3f9c2a7be014',
  ]
  static override args = {id: approvalId}
  static override flags = {discard: Flags.boolean({summary: 'Also delete the draft from Gmail.', default: false})}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Reject)
    const {asOwner} = await import('./_owner.js')
    const request = {id: args.id, discard: flags.discard}
    this.log(describeOutcome(await asOwner(flags.home, (admin) => admin.call('approvals.reject', request))))
  }
}
