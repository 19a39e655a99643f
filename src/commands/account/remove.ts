import {Args} from '@oclif/core'
import {OwnerCommand} from '../_base.js'
import {asOwner} from '../_owner.js'

export default class AccountRemove extends OwnerCommand {
  static override summary = "Revoke an account's sign-in and erase what Postmaster stored of it."
  static override examples = ['<%= config.bin %> account remove me@example.com']
  static override args = {address: Args.string({description: "The account's address."})}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(AccountRemove)
    const {confirm} = await import('../../ui/ask.js')
    const {pickAccount, removeAccount} = await import('../../ui/wizard/accounts.js')
    const {cancelled} = await import('../../ui/wizard/protection.js')
    await asOwner(flags.home, async (admin) => {
      const {email} = await pickAccount(admin, args.address)
      if (!(await confirm(`Remove ${email} and its records? Its mail stays in Gmail.`))) throw cancelled()
      await removeAccount(admin, email)
    })
  }
}
