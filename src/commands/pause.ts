import {ApiClient} from '../client/api.js'
import {findHome} from '../client/find-home.js'
import {BaseCommand} from './_base.js'

export default class Pause extends BaseCommand {
  static override summary = 'Stop all agent access at once. Only the owner can resume.'
  static override examples = ['<%= config.bin %> pause']
  static override enableJsonFlag = true

  async run(): Promise<{status: 'paused'}> {
    const {flags} = await this.parse(Pause)
    const answer = await new ApiClient(await findHome(flags.home)).call('POST /pause', {})
    this.log('Paused. The agent has no access until the owner runs `postmaster resume`.')
    return answer
  }
}
