import {Args} from '@oclif/core'
import {OwnerCommand} from '../_base.js'

export default class WhitelistRemove extends OwnerCommand {
  static override summary = 'Make sends to an address or a domain need approval again.'
  static override examples = ['<%= config.bin %> whitelist remove ann@example.com']
  static override strict = false
  static override args = {recipient: Args.string({required: true, description: 'One or more addresses or domains.'})}

  async run(): Promise<void> {
    const {flags, argv} = await this.parse(WhitelistRemove)
    const {asOwner} = await import('../_owner.js')
    const {changeWhitelist} = await import('../../client/whitelist.js')
    const {allowsAll, parseRecipient, removeEntry} = await import('../../policy/whitelist.js')
    const recipients = [...new Set(argv.map((typed) => parseRecipient(String(typed))))]
    const left = await asOwner(flags.home, (admin) =>
      changeWhitelist(admin, (before) => recipients.reduce(removeEntry, before)),
    )
    for (const recipient of recipients) {
      const still = allowsAll(left, [recipient], Date.now()) ? ' Its domain is listed, so it still skips approval.' : ''
      this.log(`Removed ${recipient}.${still}`)
    }
  }
}
