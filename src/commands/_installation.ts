// Makes sure that there is an installation, for `setup` and `import`.
import {existsSync} from 'node:fs'
import {findHome} from '../client/find-home.js'
import {isListening} from '../client/socket.js'
import {type Home, homeAt, ownHomeDir} from '../common/home.js'
import {loopbackOrigin} from '../common/loopback.js'
import {isRefusal, Refusal} from '../common/refusal.js'
import {createInstallation, prepareHome} from '../daemon/installation.js'
import {howToStart} from '../install/doctor.js'
import {assertServiceCanRun} from '../install/job.js'
import {type Layout, layoutAt, layoutOf} from '../install/layout.js'
import {acceptForeground, acceptNoKeyring, askMode, askNewPassphrase, withPassphrase} from '../ui/wizard/protection.js'
import {done, say, warn} from '../ui/wizard/say.js'
import {readVaultFile} from '../vault/file.js'
import {createDeviceSecret, deleteDeviceSecret} from '../vault/keyring.js'
import {MIN_PASSPHRASE_LENGTH, OwnerKey} from '../vault/keys.js'
import {type OwnerSession, openOwnerSession} from './_owner.js'
import {setUpService} from './_service.js'

export interface InstallationOptions {
  /** A folder of the owner's choice. A new installation there runs in the foreground. */
  home?: string
  googleUrl?: string
  prefix?: string
  node?: string
  /** False keeps a foreground vault from using the OS keyring. */
  keyring?: boolean
}

async function deviceSecret(): Promise<string | undefined> {
  say('Trying the OS keyring, which may ask to be unlocked…')
  const id = await createDeviceSecret()
  if (id) done('The vault also needs a secret in your keyring, so a copy of it is useless elsewhere.')
  else await acceptNoKeyring()
  return id
}

async function createForeground(home: Home, {googleUrl, keyring = true}: InstallationOptions): Promise<OwnerSession> {
  await acceptForeground()
  prepareHome(home)
  const secret = await askNewPassphrase(MIN_PASSPHRASE_LENGTH)
  const deviceSecretId = keyring ? await deviceSecret() : undefined
  try {
    await createInstallation(
      home,
      {mode: 'foreground', secret, deviceSecretId},
      await OwnerKey.derive(secret),
      googleUrl,
    )
  } catch (error) {
    if (deviceSecretId && !existsSync(home.vault)) await deleteDeviceSecret(deviceSecretId)
    throw error
  }
  done(`Created the vault in ${home.dir}.`)
  return openOwnerSession(home, secret)
}

async function createService(layout: Layout, {googleUrl, node}: InstallationOptions): Promise<OwnerSession> {
  const passphrase = await setUpService({layout, googleUrl, node, from: homeAt(ownHomeDir()), wait: true})
  return openOwnerSession(layout.home, passphrase).catch((error) => {
    if (!isRefusal(error, 'DENIED')) throw error
    const hint = 'Log out and in again, then run the same command. It carries on from here.'
    throw new Refusal('DENIED', "the service is running, but this login lacks the sockets' new group", hint)
  })
}

/** Why a new installation cannot be a service, if it cannot. */
function serviceObstacle(home: Home, layout: Layout, isChosen: boolean): string | undefined {
  if (isChosen && home.dir !== layout.home.dir) {
    return `With --home, Postmaster runs in the foreground, as you. The service, which is safer, lives in ${layout.home.dir}.`
  }
  try {
    return void assertServiceCanRun(layout)
  } catch (error) {
    if (!isRefusal(error)) throw error
    return `Postmaster is safest as a service, but ${error.message}. It can run in the foreground, as you.`
  }
}

async function create(home: Home, layout: Layout, options: InstallationOptions): Promise<OwnerSession> {
  const obstacle = serviceObstacle(home, layout, options.home !== undefined)
  if (obstacle) say(obstacle)
  else if (home.dir === layout.home.dir || (await askMode()) === 'service') return createService(layout, options)
  return createForeground(home, options)
}

async function assertUsable(home: Home): Promise<void> {
  const service = layoutOf(home)
  if (service && !(await isListening(home.adminSocket))) {
    throw new Refusal('NOT_RUNNING', 'the service is not running', howToStart(service))
  }
  if (!service && readVaultFile(home.vault).header.mode === 'sandbox') {
    throw new Refusal('CONFLICT', `${home.dir} holds a sandbox`, 'Choose another folder with --home.')
  }
}

/** Signs in as the owner, first creating the vault and the owner key if there are none. */
export async function ensureInstallation(options: InstallationOptions): Promise<OwnerSession> {
  const googleUrl = options.googleUrl && loopbackOrigin(options.googleUrl, '--google-url')
  const layout = layoutAt(options.prefix)
  const underPrefix = layout.prefix && (existsSync(layout.home.vault) ? layout.home.dir : ownHomeDir())
  const home = await findHome(options.home ?? underPrefix, {sandboxes: false})
  if (!existsSync(home.vault)) return create(home, layout, {...options, googleUrl})
  await assertUsable(home)
  say(`Postmaster already has a vault in ${home.dir}. All that is in it is kept.`)
  if (googleUrl) warn('--google-url is sealed in when a vault is created, so this one keeps what it has.')
  return withPassphrase((passphrase) => openOwnerSession(home, passphrase))
}
