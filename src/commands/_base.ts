import {stripVTControlCharacters} from 'node:util'
import {Command, Errors, Flags} from '@oclif/core'
import {refuseDebugging} from '../common/no-debugging.js'
import {printable, terminalSafeJson} from '../common/printable.js'
import {isRefusal, Refusal, type RefusalCode} from '../common/refusal.js'

const exitCodes: Partial<Record<RefusalCode, number>> = {
  NEEDS_TERMINAL: 2,
  NOT_RUNNING: 3,
  NOT_SET_UP: 3,
  WRONG_PASSPHRASE: 4,
  CANCELLED: 130,
}

/** Prints a refusal as its cause and the next step, or as the API's error object under `--json`. */
export abstract class BaseCommand extends Command {
  static override baseFlags = {
    home: Flags.string({summary: 'The installation to use.', env: 'POSTMASTER_HOME', helpValue: 'DIR'}),
  }

  protected override async catch(cause: Error): Promise<void> {
    const isUsage = cause instanceof Errors.CLIError && !(cause instanceof Errors.ExitError)
    const error = isUsage ? this.usageRefusal(cause) : cause
    if (!isRefusal(error)) throw error
    process.exitCode = isUsage ? 2 : (exitCodes[error.code] ?? 1)
    if (this.jsonEnabled()) this.logJson({error: error.message, code: error.code, hint: error.hint})
    else process.stderr.write(printable(`postmaster: ${error.message}\n  ${error.hint}\n`))
  }

  private usageRefusal({message}: Error): Refusal {
    const cause = stripVTControlCharacters(message).replace(/\s*See more help with --help/, '')
    return new Refusal('BAD_REQUEST', cause, `See \`postmaster ${this.id?.replaceAll(':', ' ')} --help\`.`)
  }

  // oclif colours JSON by theme and formats `%` in it; programs need it plain.
  protected override logJson(json: unknown): void {
    process.stdout.write(`${terminalSafeJson(json)}\n`)
  }
}

/** A command for the owner. The terminal check is a courtesy; the lock is the passphrase. */
export abstract class OwnerCommand extends BaseCommand {
  protected override async init(): Promise<void> {
    if (!process.stdin.isTTY) {
      throw new Refusal(
        'NEEDS_TERMINAL',
        'this command is for the owner, at a terminal',
        'Run it yourself in a terminal.',
      )
    }
    refuseDebugging()
    await super.init()
  }
}
