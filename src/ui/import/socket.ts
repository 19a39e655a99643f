// Keeps gmail-proxy's socket path working for the clients that know it.
import {constants, existsSync} from 'node:fs'
import {access, lstat, readlink} from 'node:fs/promises'
import {isAbsolute} from 'node:path'
import type {AdminClient} from '../../client/admin.js'
import {isListening} from '../../client/socket.js'
import {Refusal} from '../../common/refusal.js'
import {confirm} from '../ask.js'
import {say} from '../wizard/say.js'
import {sudo} from './sudo.js'

const TMPFILES = '/etc/tmpfiles.d'

/** The owner may be unable to look into the folder, so root itself makes sure that only a socket is replaced. */
const LINK =
  'umask 022; mkdir -p "$(dirname "$2")" && { [ ! -S "$2" ] || rm "$2"; } && [ ! -d "$2" ] && ln -s "$1" "$2"'

export async function takeOverSocket(admin: AdminClient, path: string): Promise<string> {
  const {apiSocket} = admin.home
  if (!isAbsolute(path)) throw notTaken(`${path} is a relative path`, apiSocket)
  if ((await readlink(path).catch(() => path)) === apiSocket) return `${path} already leads to Postmaster.`
  const found = await lstat(path).catch(() => undefined)
  if (found && !found.isSocket()) throw notTaken(`${path} is not a socket, so it was left alone`, apiSocket)
  // The service can write nothing outside its home.
  const state = admin.mode === 'service' ? 'unavailable' : await admin.call('extra-socket.set', {path})
  if (state === 'serving') return `Postmaster answers at ${path} too, whenever it runs.`
  if (state === 'in use') return `Postmaster takes ${path} over as soon as gmail-proxy stops.`
  await admin.call('extra-socket.set', {path: null})
  await agreeToLink(path, apiSocket)
  return linkAsRoot(path, apiSocket)
}

async function agreeToLink(path: string, apiSocket: string): Promise<void> {
  // A socket that this user may not open would count as listening for ever.
  const isInUse = await access(path, constants.W_OK).then(
    () => isListening(path),
    () => false,
  )
  if (isInUse) throw new Refusal('CONFLICT', `gmail-proxy still listens at ${path}`, 'Stop it, then import again.')
  say(`Only root can make ${path} a link to Postmaster's socket.`)
  if (!(await confirm('Link it with sudo?', true))) throw notTaken('you chose not to link it', apiSocket)
}

async function linkAsRoot(path: string, apiSocket: string): Promise<string> {
  await sudo(['sh', '-c', LINK, 'sh', apiSocket, path])
  // tmpfiles.d(5) gives other characters a meaning.
  if (!existsSync(TMPFILES) || !/^[\w./-]+$/.test(path + apiSocket)) {
    return `${path} links to ${apiSocket}. If a reboot clears that folder, import again.`
  }
  await sudo(['tee', `${TMPFILES}/postmaster-gmail-proxy.conf`], `L ${path} - - - - ${apiSocket}\n`)
  return `${path} links to ${apiSocket}, and ${TMPFILES} links it again at each boot.`
}

function notTaken(cause: string, apiSocket: string): Refusal {
  return new Refusal('CONFLICT', cause, `Point old clients at ${apiSocket}.`)
}
