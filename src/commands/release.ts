import {Args, Flags} from '@oclif/core'
import {printableLine} from '../common/printable.js'
import {OwnerCommand} from './_base.js'
import {asOwner} from './_owner.js'

export default class Release extends OwnerCommand {
  static override summary = 'Show the agent one mail that was wrongly withheld. It is still scrubbed.'
  static override description = 'The dashboard and `postmaster audit --refused` give the ids of withheld mail.'
  static override examples = ['<%= config.bin %> release 18f2c9a4b7d3e510']
  static override args = {id: Args.string({required: true, description: "The mail's id."})}
  static override flags = {account: Flags.string({summary: 'The account that holds it.', helpValue: 'ADDRESS'})}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Release)
    const {was, message} = await asOwner(flags.home, (admin) =>
      admin.call('mail.release', {id: args.id, account: flags.account}),
    )
    this.log(
      was ? `Released (it was withheld: ${was}). The agent now sees:` : 'This mail was not withheld. The agent sees:',
    )
    for (const line of [message.from, message.subject, message.snippet]) this.log(`  ${printableLine(line)}`)
  }
}
