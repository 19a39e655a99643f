import type {PolicyView} from '../../client/wire/areas/policy.js'
import {printableLine} from '../../common/printable.js'
import {OwnerCommand} from '../_base.js'

export default class PolicyReview extends OwnerCommand {
  static override summary =
    'Explain the policy in force, with the senders, patterns and rules that the agent is not told.'
  static override examples = ['<%= config.bin %> policy review']
  static override enableJsonFlag = true

  async run(): Promise<PolicyView> {
    const {flags} = await this.parse(PolicyReview)
    const {asOwner} = await import('../_owner.js')
    const view = await asOwner(flags.home, (admin) => admin.call('policy.view', {}))
    this.log(view.summary.map(printableLine).join('\n'))
    return view
  }
}
