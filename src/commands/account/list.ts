import type {AccountSummary} from '../../client/wire/areas/accounts.js'
import {OwnerCommand} from '../_base.js'
import {asOwner} from '../_owner.js'

export default class AccountList extends OwnerCommand {
  static override summary = 'List the connected accounts. The first is the default.'
  static override examples = ['<%= config.bin %> account list', '<%= config.bin %> account list --json']
  static override enableJsonFlag = true

  async run(): Promise<AccountSummary[]> {
    const {flags} = await this.parse(AccountList)
    const accounts = await asOwner(flags.home, (admin) => admin.call('account.list', {}))
    if (!this.jsonEnabled()) this.log((await import('../../ui/wizard/accounts.js')).formatAccounts(accounts))
    return accounts
  }
}
