import {Flags} from '@oclif/core'
import {approvalId, describeOutcome} from './_approval.js'
import {OwnerCommand} from './_base.js'

export default class Approve extends OwnerCommand {
  static override summary = 'Show an action in full, and do it once you give the passphrase.'
  static override description =
    'Exits 0 only if the action was done. An action that carries a redacted value is shown after the passphrase, and then needs a yes.'
  static override examples = [
    '<%= config.bin %> approve 3f9c2a7be014',
    '<%= config.bin %> approve --again 3f9c2a7be014',
  ]
  static override args = {id: approvalId}
  static override flags = {again: Flags.boolean({summary: 'Try an expired, failed or unknown action again.'})}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Approve)
    const [{findHome}, {asOwner}, {Approving}] = await Promise.all([
      import('../client/find-home.js'),
      import('./_owner.js'),
      import('../ui/approve.js'),
    ])
    const approving = new Approving(args.id, flags.again)
    await approving.showBeforehand(await findHome(flags.home))
    const approval = await asOwner(flags.home, (admin) => approving.decide(admin))
    this.log(describeOutcome(approval))
    if (approval.status !== 'done') process.exitCode = 1
  }
}
