import type {AdminClient} from '../client/admin.js'
import {OwnerCommand} from './_base.js'
import {asOwner} from './_owner.js'

export default class Resume extends OwnerCommand {
  static override summary = 'Give the agent its access back after a pause, or after the blocked label was deleted.'
  static override examples = ['<%= config.bin %> resume']

  async run(): Promise<void> {
    const {flags} = await this.parse(Resume)
    await asOwner(flags.home, async (admin) => {
      await this.confirmDeletedLabels(admin)
      await admin.call('resume', {})
      const {problems} = await admin.call('health', {})
      this.log(problems.length === 0 ? 'Resumed.' : 'Resumed, but:')
      for (const {message, hint} of problems) this.log(`  ${message}\n    ${hint}`)
    })
  }

  private async confirmDeletedLabels(admin: AdminClient): Promise<void> {
    const {confirm} = await import('../ui/ask.js')
    const {accounts, missing_blocked_label} = await admin.call('health', {})
    for (const {email, access} of accounts.filter(({email}) => missing_blocked_label.includes(email))) {
      this.log(`The blocked label of ${email} was deleted in Gmail.`)
      const question =
        access === 'read-write'
          ? 'Create it again, put it back on the mail that had it, and go on?'
          : 'Go on? The agent can then read the mail that had it, unless you have labelled that mail again.'
      if (await confirm(question)) await admin.call('blocked-label.confirm', {account: email})
    }
  }
}
