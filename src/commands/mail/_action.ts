import {Args, Flags} from '@oclif/core'
import type {WireApproval} from '../../client/wire/areas/acting.js'
import {accountFlag, MailCommand, waitFlag} from './_mail.js'
import type Label from './label.js'

/** One action on mail that is named by ids, threads or a query. */
export abstract class ActionCommand extends MailCommand {
  static override strict = false
  static override args = {ids: Args.string({description: 'Message ids.', ignoreStdin: true})}
  static override flags = {
    account: accountFlag,
    thread: Flags.string({summary: 'A whole thread.', multiple: true, multipleNonGreedy: true, helpValue: 'ID'}),
    query: Flags.string({summary: 'Every mail that this Gmail query finds now.', helpValue: 'QUERY'}),
    wait: waitFlag,
  }
  protected abstract readonly action: string

  async run(): Promise<WireApproval> {
    // oclif's parser sees only a class's own statics.
    const {args, flags: declared, baseFlags, strict, enableJsonFlag} = this.ctor as unknown as typeof Label
    const {argv, flags} = await this.parse({args, flags: declared, baseFlags, strict, enableJsonFlag})
    const {account, thread: thread_ids, query: q, add, remove} = flags
    const ids = argv.length > 0 ? (argv as string[]) : undefined
    if ([ids, thread_ids, q].filter(Boolean).length !== 1)
      this.error('Name the mail by ids, --thread or --query, and by only one of them')
    const api = await this.connect(flags)
    const asked = await api.call('POST /actions', {account, action: this.action, ids, thread_ids, q, add, remove})
    return this.showOutcome(api, asked, flags.wait)
  }
}
