import type {WhitelistEntry} from '../../policy/whitelist.js'
import {OwnerCommand} from '../_base.js'

export default class WhitelistList extends OwnerCommand {
  static override summary = 'List the recipients to whom a send skips approval.'
  static override examples = ['<%= config.bin %> whitelist list']
  static override enableJsonFlag = true

  async run(): Promise<WhitelistEntry[]> {
    const {flags} = await this.parse(WhitelistList)
    const {asOwner} = await import('../_owner.js')
    const {whitelistInForce} = await import('../../client/whitelist.js')
    const {formatEntries} = await import('../../ui/whitelist.js')
    const {whitelist} = await asOwner(flags.home, whitelistInForce)
    this.log(formatEntries(whitelist.entries))
    return whitelist.entries
  }
}
