import {ApiClient} from '../client/api.js'
import {findHome} from '../client/find-home.js'
import type {AgentHealth} from '../client/wire/health.js'
import {BaseCommand} from './_base.js'

export default class Status extends BaseCommand {
  static override summary = 'Show whether mail is flowing. Exits 1 unless it is.'
  static override examples = ['<%= config.bin %> status', '<%= config.bin %> status --json']
  static override enableJsonFlag = true

  async run(): Promise<AgentHealth> {
    const {flags} = await this.parse(Status)
    const home = await findHome(flags.home)
    const health = await new ApiClient(home).call('GET /health', {})
    if (!this.jsonEnabled()) this.log((await import('../ui/status.js')).formatStatus(health, home.dir))
    if (health.status !== 'ok') process.exitCode = 1
    return health
  }
}
