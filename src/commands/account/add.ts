import {Args} from '@oclif/core'
import {OwnerCommand} from '../_base.js'
import {accountFlags} from '../_flags.js'
import {asOwner} from '../_owner.js'

export default class AccountAdd extends OwnerCommand {
  static override summary = 'Connect another Gmail account.'
  static override description = "It uses the first account's OAuth client unless you give --client."
  static override examples = [
    '<%= config.bin %> account add',
    '<%= config.bin %> account add me@example.com --access read-only',
  ]
  static override args = {address: Args.string({description: "The account's address."})}
  static override flags = accountFlags

  async run(): Promise<void> {
    const {args, flags} = await this.parse(AccountAdd)
    const {addressOf, askAccess, askAddress, explainBlockedLabel} = await import('../../ui/wizard/accounts.js')
    const {readClient} = await import('../../ui/wizard/client-file.js')
    const {askClient, explainGoogleCloud} = await import('../../ui/wizard/google-cloud.js')
    const {signIn} = await import('../../ui/wizard/sign-in.js')
    const address = args.address && addressOf(args.address)
    let client = flags.client ? readClient(flags.client) : undefined
    await asOwner(flags.home, async (admin) => {
      if (!client && (await admin.call('account.list', {})).length === 0) {
        explainGoogleCloud()
        client = await askClient()
      }
      const account = address || (await askAddress())
      explainBlockedLabel(await signIn(admin, {account, access: flags.access ?? (await askAccess()), client}))
    })
  }
}
