import {createInterface} from 'node:readline'
import {Flags, type Interfaces} from '@oclif/core'
import {findHome} from '../client/find-home.js'
import type {Home} from '../common/home.js'
import {refuseDebugging} from '../common/no-debugging.js'
import {Refusal} from '../common/refusal.js'
import type {RunningDaemon} from '../daemon/daemon.js'
import {describeError, jsonLinesLog, type Log} from '../daemon/log.js'
import {readVaultFile} from '../vault/file.js'
import {SANDBOX_PASSPHRASE} from '../vault/keys.js'
import {BaseCommand} from './_base.js'

type ServeFlags = Interfaces.InferredFlags<typeof Serve.flags & typeof Serve.baseFlags>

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

async function start(flags: ServeFlags, log: Log): Promise<RunningDaemon & {passphrase?: string}> {
  if (flags.sandbox) {
    const {startSandbox} = await import('../sandbox/serve.js')
    const {home, mail, policy} = flags
    return {
      ...(await startSandbox({home, mail, policy, googleUrl: flags['google-url'], log})),
      passphrase: SANDBOX_PASSPHRASE,
    }
  }
  const home = await findHome(flags.home, {sandboxes: false})
  const passphrase = await passphraseFor(home)
  const {startDaemon} = await import('../daemon/daemon.js')
  return {...(await startDaemon({home, passphrase, log})), passphrase}
}

function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, resolve)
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
    const log = jsonLinesLog
    // One failed request or a closed log pipe must not end the daemon.
    process.on('unhandledRejection', (error) => log('error', 'unexpected error', describeError(error)))
    process.stdout.removeAllListeners('error').on('error', () => {})
    const {daemon, stop} = await start(flags, log)
    const stopped = stopSignal()
    log('info', 'ready', {home: daemon.home.dir, socket: daemon.home.apiSocket, mode: daemon.vault.header.mode})
    await stopped
    await stop()
    log('info', 'stopped')
  }
}
