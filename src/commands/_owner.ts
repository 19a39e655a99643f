import type {AdminClient} from '../client/admin.js'
import {findHome} from '../client/find-home.js'
import {isListening} from '../client/socket.js'
import type {Home} from '../common/home.js'
import {Refusal} from '../common/refusal.js'
import {readVaultFile} from '../vault/file.js'

export interface OwnerSession {
  admin: AdminClient
  close(): Promise<void>
}

/** Refuses before any question if there is nothing that a passphrase could open. */
async function needsDaemon(home: Home): Promise<boolean> {
  if (await isListening(home.adminSocket)) return false
  const {mode} = readVaultFile(home.vault).header
  if (mode === 'foreground') return true
  const hint =
    mode === 'service'
      ? 'Start the Postmaster service.'
      : `Start it with \`postmaster serve --sandbox --home ${home.dir}\`.`
  throw new Refusal('NOT_RUNNING', `the ${mode} in ${home.dir} is not running`, hint)
}

/** Signs in as the owner. Where a foreground daemon is not running, one runs in this process until `close`. */
export async function openOwnerSession(home: Home, knownPassphrase?: string): Promise<OwnerSession> {
  const mustStart = await needsDaemon(home)
  const passphrase = knownPassphrase ?? (await (await import('../ui/ask.js')).askPassphrase())
  const {AdminClient} = await import('../client/admin.js')
  if (!mustStart) return {admin: await AdminClient.connect(home, passphrase), close: async () => {}}
  const {startDaemon} = await import('../daemon/daemon.js')
  const {stop} = await startDaemon({home, passphrase, log: () => {}})
  try {
    return {admin: await AdminClient.connect(home, passphrase), close: stop}
  } catch (error) {
    await stop()
    throw error
  }
}

/** Finds the home, asks for the passphrase, and runs `use` with the owner's client. */
export async function asOwner<T>(chosenHome: string | undefined, use: (admin: AdminClient) => Promise<T>): Promise<T> {
  const {admin, close} = await openOwnerSession(await findHome(chosenHome))
  try {
    return await use(admin)
  } finally {
    await close()
  }
}
