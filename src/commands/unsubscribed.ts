import {Flags} from '@oclif/core'
import type {UnsubscribeRule} from '../client/wire/areas/workers.js'
import {OwnerCommand} from './_base.js'
import {asOwner} from './_owner.js'

export default class Unsubscribed extends OwnerCommand {
  static override summary = 'List or remove the rules that archive mail from senders you unsubscribed from.'
  static override examples = [
    '<%= config.bin %> unsubscribed',
    '<%= config.bin %> unsubscribed --remove news@shop.example',
  ]
  static override enableJsonFlag = true
  static override flags = {
    remove: Flags.string({summary: "Let this sender's mail stay in the inbox again.", helpValue: 'SENDER'}),
    account: Flags.string({
      summary: 'Remove the rule in this account only.',
      helpValue: 'ADDRESS',
      dependsOn: ['remove'],
    }),
  }

  async run(): Promise<UnsubscribeRule[]> {
    const {home, remove: sender, account} = (await this.parse(Unsubscribed)).flags
    const rules = await asOwner(home, (admin) =>
      sender ? admin.call('unsubscribed.remove', {sender, account}) : admin.call('unsubscribed.list', {}),
    )
    const {localTime, table} = await import('../ui/table.js')
    const rows = rules.map((rule) => [rule.sender, rule.label, localTime(rule.since), rule.account])
    if (sender) this.log('Removed. This does not subscribe you again.')
    this.log(rows.length > 0 ? table(['Sender', 'Label', 'Since', 'Account'], rows) : 'There are no rules.')
    return rules
  }
}
