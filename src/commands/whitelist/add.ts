import {Args, Flags} from '@oclif/core'
import {OwnerCommand} from '../_base.js'

export default class WhitelistAdd extends OwnerCommand {
  static override summary = 'Let the agent send to an address or a domain without approval.'
  static override description =
    'A send skips approval only if every recipient is listed and the agent wrote all of it. A domain does not include its subdomains.'
  static override examples = [
    '<%= config.bin %> whitelist add ann@example.com bob@example.com',
    '<%= config.bin %> whitelist add example.org --expires 30d',
  ]
  static override strict = false
  static override args = {recipient: Args.string({required: true, description: 'One or more addresses or domains.'})}
  static override flags = {
    expires: Flags.string({summary: 'A length of time (12h, 30d, 2w) or a last day (2027-03-31).', helpValue: 'WHEN'}),
  }

  async run(): Promise<void> {
    const {flags, argv} = await this.parse(WhitelistAdd)
    const {asOwner} = await import('../_owner.js')
    const {changeWhitelist} = await import('../../client/whitelist.js')
    const {addEntry, checkRecipient, parseExpiry} = await import('../../policy/whitelist.js')
    const {formatEntries} = await import('../../ui/whitelist.js')
    const recipients = argv.map((typed) => checkRecipient(String(typed)))
    const expiresAt = flags.expires === undefined ? null : parseExpiry(flags.expires, Date.now())
    const {entries} = await asOwner(flags.home, (admin) =>
      changeWhitelist(admin, (before) => recipients.reduce((list, one) => addEntry(list, one, expiresAt), before)),
    )
    this.log(`Added and signed. ${formatEntries(entries.filter(({recipient}) => recipients.includes(recipient)))}`)
  }
}
