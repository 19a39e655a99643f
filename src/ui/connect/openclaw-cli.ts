// Runs OpenClaw's own command line. OpenClaw is the agent's program, so it gets neither the owner's terminal nor a
// secret in its arguments.
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {userInfo} from 'node:os'
import {text} from 'node:stream/consumers'
import {stripVTControlCharacters} from 'node:util'
import {asUser} from '../../common/as-user.js'
import {printableLine} from '../../common/printable.js'
import {Refusal} from '../../common/refusal.js'

const TIME_LIMIT_MS = 180_000
const NOT_FOUND = 127

/** A program that is given by its path finds the Node that was installed beside it, as with nvm. */
const LAUNCH = 'case $1 in /*) PATH=$(dirname "$1"):$PATH;; esac; exec "$@"'

interface Result {
  code: number | null
  stdout: string
  stderr: string
}

export class OpenclawCli {
  readonly user: string
  readonly isOtherUser: boolean

  constructor(
    user: string | undefined,
    private readonly command = 'openclaw',
  ) {
    this.user = user ?? userInfo().username
    this.isOtherUser = this.user !== userInfo().username
  }

  /** Runs any program as OpenClaw's user. */
  async exec(command: string[], input = ''): Promise<Result> {
    const [file = '', ...args] = this.launcher()
    const signal = AbortSignal.timeout(TIME_LIMIT_MS)
    const options = {cwd: '/', signal, detached: !this.isOtherUser}
    const child = spawn(file, [...args, LAUNCH, 'sh', ...command], options)
    child.stdin.on('error', () => {}).end(input)
    try {
      const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
      return {code, stdout, stderr}
    } catch {
      if (signal.aborted)
        throw new Refusal('SERVICE_FAILED', `${command[0]} did not finish within 3 minutes`, 'Try again.')
      throw new Refusal(
        'SERVICE_FAILED',
        `${file} could not be started`,
        `It is needed to run OpenClaw as ${this.user}.`,
      )
    }
  }

  async run(args: string[], input?: string): Promise<void> {
    const result = await this.exec([this.command, ...args], input)
    if (result.code !== 0) throw this.failure(args, result)
  }

  /** OpenClaw gives its findings as JSON whatever its exit code, and its own failures as `{error}`. */
  async json<T>(args: string[]): Promise<T | undefined> {
    const result = await this.exec([this.command, ...args, '--json'])
    const answer = jsonIn(result.stdout)
    if (answer && !answer.error) return answer as T
    if (answer?.error?.message?.includes('valid but unset')) return undefined
    throw this.failure(args, {...result, stderr: answer?.error?.message ?? result.stderr})
  }

  private launcher(): string[] {
    return this.isOtherUser ? [...asUser(this.user), '/bin/sh', '-lc'] : ['/bin/sh', '-c']
  }

  private failure(args: string[], {code, stdout, stderr}: Result): Refusal {
    if (code === NOT_FOUND) {
      const hint = 'Give its path with --command, or the user that it runs as with --user.'
      return new Refusal('SERVICE_FAILED', `${this.command} was not found for the user ${this.user}`, hint)
    }
    const cause = printableLine(stripVTControlCharacters(stderr || stdout).trim()).slice(-400) || 'it gave no reason'
    const hint = 'Fix that, and run `postmaster connect openclaw` again. `openclaw doctor` may help.'
    return new Refusal('SERVICE_FAILED', `\`openclaw ${args.slice(0, 2).join(' ')}\` failed: ${cause}`, hint)
  }
}

/** A login shell may print a greeting first. */
function jsonIn(output: string): {error?: {message?: string}} | undefined {
  try {
    return JSON.parse(output.slice(output.search(/^\{/m)))
  } catch {
    return undefined
  }
}
