import {OwnerCommand} from '../_base.js'

export default class WhitelistSign extends OwnerCommand {
  static override summary = 'Review a whitelist whose file was changed or lost, and sign it again.'
  static override description = 'An entry that you did not sign is kept only if you say yes to that entry.'
  static override examples = ['<%= config.bin %> whitelist sign']

  async run(): Promise<void> {
    const {flags} = await this.parse(WhitelistSign)
    const {asOwner} = await import('../_owner.js')
    const {reviewAndSignWhitelist} = await import('../../ui/whitelist.js')
    await asOwner(flags.home, (admin) => reviewAndSignWhitelist(admin, (line) => this.log(line)))
  }
}
