import {Flags} from '@oclif/core'
import type {AuditRecord, AuditVerdict} from '../client/wire/audit.js'
import {parseSince} from '../common/since.js'
import {OwnerCommand} from './_base.js'
import {asOwner} from './_owner.js'

export default class Audit extends OwnerCommand {
  static override summary = 'List, filter or verify the record of every request, refusal and decision.'
  static override examples = [
    '<%= config.bin %> audit --since 12h --actor agent',
    '<%= config.bin %> audit --refused --json',
    '<%= config.bin %> audit --verify',
  ]
  static override enableJsonFlag = true
  static override flags = {
    verify: Flags.boolean({summary: 'Check the whole hash chain. Exits 1 if it was altered.'}),
    since: Flags.string({summary: 'A span such as 12h or 7d, or a date.', helpValue: 'WHEN'}),
    actor: Flags.string({summary: 'agent, owner, daemon, slack or telegram.', helpValue: 'WHO'}),
    action: Flags.string({summary: 'Part of a route or decision, such as search or approval.', helpValue: 'TEXT'}),
    account: Flags.string({summary: 'Only this account.', helpValue: 'ADDRESS'}),
    text: Flags.string({summary: 'Text anywhere in the record, such as an id or a sender.', helpValue: 'TEXT'}),
    refused: Flags.boolean({summary: 'Only refusals.'}),
    limit: Flags.integer({
      summary: 'How many of the newest records.',
      default: 50,
      min: 1,
      max: 100_000,
      helpValue: 'N',
    }),
  }

  async run(): Promise<AuditRecord[] | AuditVerdict> {
    const {flags} = await this.parse(Audit)
    const {formatAudit, formatVerdict} = await import('../ui/audit.js')
    if (flags.verify) {
      const verdict = await asOwner(flags.home, (admin) => admin.call('audit.verify', {}))
      this.log(formatVerdict(verdict))
      if (!verdict.intact) process.exitCode = 1
      return verdict
    }
    const {actor, action, account, text, refused, limit} = flags
    const since = flags.since ? parseSince(flags.since, Date.now()) : undefined
    const records = await asOwner(flags.home, (admin) =>
      admin.call('audit.list', {since, actor, action, account, text, refused, limit}),
    )
    this.log(formatAudit(records))
    return records
  }
}
