import {Flags} from '@oclif/core'
import {parseSince} from '../common/since.js'
import type {TriageRun} from '../ui/triage.js'
import {OwnerCommand} from './_base.js'
import {asOwner} from './_owner.js'

export default class Triage extends OwnerCommand {
  static override summary = 'Sort the mail that is already in the inbox, and label it in Gmail.'
  static override description =
    'New mail is sorted by itself. Your own corrections are kept. Gmail lets Postmaster fetch about 80 mails a minute, so mail that is not stored yet takes a while.'
  static override examples = ['<%= config.bin %> triage --since 7d', '<%= config.bin %> triage --since 30d --dry-run']
  static override enableJsonFlag = true
  static override flags = {
    since: Flags.string({summary: 'A span such as 12h or 7d, or a date.', default: '7d', helpValue: 'WHEN'}),
    account: Flags.string({summary: 'Only this account.', helpValue: 'ADDRESS'}),
    'dry-run': Flags.boolean({summary: 'Show what the rules would choose. Asks no model, and changes nothing.'}),
  }

  async run(): Promise<TriageRun> {
    const {flags} = await this.parse(Triage)
    const {formatTriage, runTriage} = await import('../ui/triage.js')
    const request = {
      since: parseSince(flags.since, Date.now()),
      account: flags.account,
      dryRun: Boolean(flags['dry-run']),
    }
    const run = await asOwner(flags.home, (admin) => runTriage(admin, request))
    this.log(formatTriage(run))
    return run
  }
}
