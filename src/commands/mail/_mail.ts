// These commands import only types from the schemas, since an agent pays for their start at every call.
import {Args, Flags, type Interfaces} from '@oclif/core'
import {ApiClient} from '../../client/api.js'
import {findHome} from '../../client/find-home.js'
import {awaitOutcome, isOpen} from '../../client/outcome.js'
import {approvalText} from '../../client/text/acting.js'
import type {WireApproval} from '../../client/wire/areas/acting.js'
import {printableLine} from '../../common/printable.js'
import {isRefusal} from '../../common/refusal.js'
import {BaseCommand} from '../_base.js'

const UNDECIDED = 5
const NOT_DONE = 6

export const accountFlag = Flags.string({summary: 'The account. The first by default.', helpValue: 'ADDRESS'})
export const accountsFlag = Flags.string({
  summary: 'The account, or "all". The first by default.',
  helpValue: 'ADDRESS',
})
export const offsetFlag = Flags.integer({summary: 'Go on where the last answer was cut.', min: 0, helpValue: 'N'})
export const waitFlag = Flags.integer({
  summary: "Wait this long for the owner's decision.",
  min: 0,
  helpValue: 'SECONDS',
})

export function idArg(description: string): Interfaces.Arg<string> {
  return Args.string({description, required: true, ignoreStdin: true})
}

export abstract class MailCommand extends BaseCommand {
  static override enableJsonFlag = true

  /** An agent branches on the code, so the text names it too. */
  protected override catch(error: Error): Promise<void> {
    if (isRefusal(error) && !this.jsonEnabled()) error.message = printableLine(`${error.code}: ${error.message}`)
    return super.catch(error)
  }

  protected async connect({home}: {home?: string}): Promise<ApiClient> {
    return new ApiClient(await findHome(home))
  }

  /** Prints the text, unless `--json` asks for the answer itself. */
  protected show<Answer>(answer: Answer, text: (answer: Answer) => string): Answer {
    if (!this.jsonEnabled()) process.stdout.write(`${text(answer)}\n`)
    return answer
  }

  /** After a wait, only `done` exits with 0, so that `send --wait 600 && …` means what it says. */
  protected async showOutcome(api: ApiClient, asked: WireApproval, wait?: number): Promise<WireApproval> {
    const {approval_id: id, account} = asked
    const approval = id && wait ? await awaitOutcome(api, {id, account, wait}) : asked
    return this.showDecision(approval, wait !== undefined)
  }

  protected showDecision(approval: WireApproval, hasWaited: boolean): WireApproval {
    if (isOpen(approval)) process.exitCode = hasWaited ? UNDECIDED : 0
    else if (approval.status !== 'done') process.exitCode = NOT_DONE
    return this.show(approval, approvalText)
  }
}
