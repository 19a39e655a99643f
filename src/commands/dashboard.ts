import {findHome} from '../client/find-home.js'
import {Refusal} from '../common/refusal.js'
import {OwnerCommand} from './_base.js'

export default class DashboardCommand extends OwnerCommand {
  static override summary = 'Watch mail, decide on approvals and see what the agent does, in a running Postmaster.'
  static override description = 'Press ? for the keys. Quitting leaves Postmaster running.'
  static override examples = ['<%= config.bin %> dashboard', '<%= config.bin %> dashboard --home /var/lib/postmaster']

  async run(): Promise<void> {
    const {flags} = await this.parse(DashboardCommand)
    if (!process.stdout.isTTY || process.env.TERM === 'dumb') {
      const hint = 'For a file or a program, use `postmaster status`, `audit` or `records`.'
      throw new Refusal('NEEDS_TERMINAL', 'the dashboard needs a terminal to draw on', hint)
    }
    const home = await findHome(flags.home)
    const [{AdminClient, fetchChallenge}, {askPassphrase}, {Dashboard}, {show}] = await Promise.all([
      import('../client/admin.js'),
      import('../ui/ask.js'),
      import('../ui/dashboard/dashboard.js'),
      import('../ui/dashboard/show.js'),
    ])
    const {mode} = await fetchChallenge(home)
    const passphrase = await askPassphrase(mode === 'sandbox' ? 'Owner passphrase (it is "sandbox")' : undefined)
    await show(new Dashboard(await AdminClient.connect(home, passphrase)))
  }
}
