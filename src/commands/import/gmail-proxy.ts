import {Args, Flags} from '@oclif/core'
import type {KeyOutcome} from '../../ui/import/gmail-proxy.js'
import {OwnerCommand} from '../_base.js'

export default class ImportGmailProxy extends OwnerCommand {
  static override summary = "Take over gmail-proxy's account, token, hook, socket path and scrub settings."
  static override description = 'It says what it did with each key, and changes none of the old files.'
  static override examples = ['<%= config.bin %> import gmail-proxy ~/.config/gmail-proxy/config.toml']
  static override enableJsonFlag = true
  static override args = {
    config: Args.string({description: "gmail-proxy's config.toml.", required: true, ignoreStdin: true}),
  }
  static override flags = {
    'google-url': Flags.string({summary: 'Use a stand-in for Google on loopback.', helpValue: 'URL', hidden: true}),
    keyring: Flags.boolean({summary: 'Let a new foreground vault use the OS keyring.', default: true, allowNo: true}),
  }

  async run(): Promise<KeyOutcome[]> {
    const {args, flags} = await this.parse(ImportGmailProxy)
    const {importGmailProxy, loadProxyConfig, reportOutcomes} = await import('../../ui/import/gmail-proxy.js')
    const {ensureInstallation} = await import('../_installation.js')
    const config = await loadProxyConfig(args.config)
    const {admin, close} = await ensureInstallation({
      home: flags.home,
      googleUrl: flags['google-url'],
      keyring: flags.keyring,
    })
    const outcomes = await importGmailProxy(admin, config).finally(close)
    reportOutcomes(outcomes, config)
    return outcomes
  }
}
