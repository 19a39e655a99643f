import {ApiClient} from '../../client/api.js'
import {findHome} from '../../client/find-home.js'
import type {PolicyView} from '../../client/wire/areas/policy.js'
import {printableLine} from '../../common/printable.js'
import {BaseCommand} from '../_base.js'

export default class PolicyShow extends BaseCommand {
  static override summary = 'Explain the policy in force.'
  static override examples = ['<%= config.bin %> policy show']
  static override enableJsonFlag = true

  async run(): Promise<PolicyView> {
    const {flags} = await this.parse(PolicyShow)
    const view = await new ApiClient(await findHome(flags.home)).call('GET /policy', {})
    this.log(view.summary.map(printableLine).join('\n'))
    return view
  }
}
