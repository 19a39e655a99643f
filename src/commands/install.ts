import {Flags} from '@oclif/core'
import {homeAt, ownHomeDir} from '../common/home.js'
import {OwnerCommand} from './_base.js'
import {serviceFlags} from './_flags.js'
import type {ServiceOptions} from './_service.js'

export default class Install extends OwnerCommand {
  static override summary = 'Run Postmaster as a service under its own user, or upgrade that service.'
  static override description =
    'It calls sudo itself. A foreground installation (yours, or the one in --home) moves to the service. An upgrade keeps the data.'
  static override examples = [
    '<%= config.bin %> install',
    '<%= config.bin %> install --agent-user openclaw',
    '<%= config.bin %> install --dry-run',
  ]
  static override flags = {
    'service-user': Flags.string({summary: 'The user that the service runs as.', helpValue: 'USER'}),
    'agent-user': Flags.string({
      summary: "The agent's user. These replace the ones named before.",
      helpValue: 'USER',
      multiple: true,
    }),
    ...serviceFlags,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Install)
    const {layoutAt} = await import('../install/layout.js')
    const options: ServiceOptions = {
      layout: layoutAt(flags.prefix),
      serviceUser: flags['service-user'],
      agentUsers: flags['agent-user'],
      node: flags.node,
      from: homeAt(flags.home ?? ownHomeDir()),
      wait: !flags.prefix,
    }
    const {previewInstall, setUpService} = await import('./_service.js')
    if (flags['dry-run']) return this.log(previewInstall(options))
    await setUpService(options)
    const {say} = await import('../ui/wizard/say.js')
    say('Next, `postmaster setup` connects an account if there is none, and `postmaster doctor` checks everything.')
  }
}
