import {Args} from '@oclif/core'
import {OwnerCommand} from '../_base.js'
import {accountFlags} from '../_flags.js'
import {asOwner} from '../_owner.js'

export default class AccountReauth extends OwnerCommand {
  static override summary = 'Sign in to an account again, keeping its data. Also changes its access or OAuth client.'
  static override examples = [
    '<%= config.bin %> account reauth',
    '<%= config.bin %> account reauth me@example.com --access read-write',
  ]
  static override args = {address: Args.string({description: "The account's address."})}
  static override flags = accountFlags

  async run(): Promise<void> {
    const {args, flags} = await this.parse(AccountReauth)
    const {pickAccount} = await import('../../ui/wizard/accounts.js')
    const {readClient} = await import('../../ui/wizard/client-file.js')
    const {signIn} = await import('../../ui/wizard/sign-in.js')
    const client = flags.client ? readClient(flags.client) : undefined
    await asOwner(flags.home, async (admin) => {
      const {email, access} = await pickAccount(admin, args.address)
      await signIn(admin, {account: email, access: flags.access ?? access, client})
    })
  }
}
