import {createInterface} from 'node:readline'
import {setFlagsFromString} from 'node:v8'
import {Flags, type Interfaces} from '@oclif/core'
import {findHome} from '../client/find-home.js'
import type {Home} from '../common/home.js'
import {refuseDebugging} from '../common/no-debugging.js'
import {Refusal} from '../common/refusal.js'
import type {RunningDaemon} from '../daemon/daemon.js'
import {describeError, type Log} from '../daemon/log.js'
import {readVaultFile} from '../vault/file.js'
import {SANDBOX_PASSPHRASE} from '../vault/keys.js'
import {BaseCommand} from './_base.js'
import {dashboardFace, logFace} from './_serving.js'

type ServeFlags = Interfaces.InferredFlags<typeof Serve.flags & typeof Serve.baseFlags>
type Unlocked = {home: Home; passphrase?: string}

/** Typed at a terminal, or piped in from a password manager. */
async function passphraseFor(home: Home): Promise<string | undefined> {
  const {mode} = readVaultFile(home.vault).header
  if (mode === 'service') return undefined
  if (mode === 'sandbox') throw new Refusal('CONFLICT', `${home.dir} holds a sandbox`, 'Add --sandbox.')
  if (process.stdin.isTTY) return (await import('../ui/ask.js')).askPassphrase()
  for await (const line of createInterface({input: process.stdin})) return line
  throw new Refusal(
    'NEEDS_TERMINAL',
    'foreground mode needs the passphrase',
    'Run `postmaster serve` in a terminal, or install the service with `postmaster install`.',
  )
}

async function unlock(flags: ServeFlags): Promise<Unlocked> {
  const home = await findHome(flags.home, {sandboxes: false})
  return {home, passphrase: await passphraseFor(home)}
}

async function start(flags: ServeFlags, real: Unlocked | undefined, log: Log): Promise<RunningDaemon> {
  if (real) return (await import('../daemon/daemon.js')).startDaemon({...real, log})
  const {home, mail, policy} = flags
  return (await import('../sandbox/serve.js')).startSandbox({home, mail, policy, googleUrl: flags['google-url'], log})
}

/** V8 sizes its heap for speed alone. Call this before the daemon loads, which would grow the young heap to 32 MB. */
function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1')
  setFlagsFromString('--heap-growing-percent=20')
}

function hasScreen(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb'
}

function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT']) process.on(signal, resolve)
  })
}

export default class Serve extends BaseCommand {
  static override summary = 'Run the daemon: with the dashboard on a terminal, and with JSON log lines otherwise.'
  static override examples = [
    '<%= config.bin %> serve',
    '<%= config.bin %> serve --sandbox',
    '<%= config.bin %> serve --sandbox --mail ~/Takeout/Mail/Inbox.mbox',
  ]
  static override flags = {
    sandbox: Flags.boolean({
      summary: 'Use a local stand-in for Google. It needs no setup; its passphrase is "sandbox".',
    }),
    mail: Flags.string({
      summary: 'Load .eml files, a folder or an mbox instead of the samples.',
      helpValue: 'PATH',
      multiple: true,
      dependsOn: ['sandbox'],
      exclusive: ['google-url'],
    }),
    'google-url': Flags.string({
      summary: 'Use another stand-in on loopback.',
      helpValue: 'URL',
      dependsOn: ['sandbox'],
    }),
    policy: Flags.string({summary: 'Try a policy without signing it.', helpValue: 'FILE', dependsOn: ['sandbox']}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Serve)
    refuseDebugging()
    const real = flags.sandbox ? undefined : await unlock(flags)
    // A service has no passphrase to sign in with: its owner runs `postmaster dashboard`.
    const showsDashboard = hasScreen() && (flags.sandbox || real?.passphrase !== undefined)
    const face = showsDashboard ? await dashboardFace(!flags.mail && !flags['google-url']) : logFace()
    const {log} = face
    // One failed request or a closed log pipe must not end the daemon.
    process.on('unhandledRejection', (error) => log('error', 'unexpected error', describeError(error)))
    for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {})
    let running: RunningDaemon | undefined
    try {
      keepHeapSmall()
      running = await start(flags, real, log)
      const {daemon} = running
      void import('../daemon/warm-up.js').then(({warmUp}) => warmUp(daemon))
      const {home, vault} = daemon
      const passphrase = real ? real.passphrase : SANDBOX_PASSPHRASE
      await Promise.race([stopSignal(), face.open({home, mode: vault.header.mode, passphrase})])
    } finally {
      await face.close()
      await running?.stop()
    }
    log('info', 'stopped')
    if (showsDashboard) this.logToStderr('Postmaster has stopped.')
  }
}
