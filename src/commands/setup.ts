import {Flags} from '@oclif/core'
import {findHome} from '../client/find-home.js'
import {OwnerCommand} from './_base.js'
import {accountFlags, serviceFlags} from './_flags.js'

export default class Setup extends OwnerCommand {
  static override summary = 'Connect Gmail and your agent, step by step. Safe to interrupt and to repeat.'
  static override examples = [
    '<%= config.bin %> setup',
    '<%= config.bin %> setup --client ~/Downloads/client_secret.json',
  ]
  static override flags = {
    ...accountFlags,
    keyring: Flags.boolean({
      summary: 'In the foreground, also lock the vault with a secret in the OS keyring.',
      default: true,
      allowNo: true,
    }),
    'google-url': Flags.string({summary: 'Seal in a stand-in for Google on loopback, for tests.', helpValue: 'URL'}),
    node: serviceFlags.node,
    prefix: serviceFlags.prefix,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Setup)
    const {readClient} = await import('../ui/wizard/client-file.js')
    const client = flags.client ? readClient(flags.client) : undefined
    const {finishSetup, welcome} = await import('../ui/wizard/setup.js')
    const {ensureInstallation} = await import('./_installation.js')
    const {agentOf} = await import('./_agent.js')
    const {runAsAgent} = await import('../install/service.js')
    welcome()
    const {admin, close} = await ensureInstallation({...flags, googleUrl: flags['google-url']})
    try {
      const {home} = admin
      const canRead = await finishSetup(admin, {
        client,
        access: flags.access,
        agent: agentOf(home),
        asAgent: (args) => runAsAgent(home, args),
        homeFlag: (await findHome(undefined, {sandboxes: false})).dir === home.dir ? '' : ` --home ${home.dir}`,
      })
      if (!canRead) process.exitCode = 1
    } finally {
      await close()
    }
  }
}
