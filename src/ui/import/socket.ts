// Keeps gmail-proxy's socket path working for the clients that know it.
import {existsSync, lstatSync, readlinkSync} from 'node:fs'
import {dirname, isAbsolute} from 'node:path'
import type {AdminClient} from '../../client/admin.js'
import {isListening} from '../../client/socket.js'
import {Refusal} from '../../common/refusal.js'
import {confirm} from '../ask.js'
import {sudo} from './sudo.js'

const TMPFILES = '/etc/tmpfiles.d'

export async function takeOverSocket(admin: AdminClient, path: string): Promise<string> {
  const {apiSocket} = admin.home
  if (!isAbsolute(path)) throw notTaken(`${path} is a relative path`, apiSocket)
  const found = lstatSync(path, {throwIfNoEntry: false})
  if (path === apiSocket || (found?.isSymbolicLink() && readlinkSync(path) === apiSocket)) {
    return `${path} already leads to Postmaster.`
  }
  if (found && !found.isSocket()) throw notTaken(`${path} is not a socket, so it was left alone`, apiSocket)
  // The service can write nothing outside its home.
  const state = admin.mode === 'service' ? 'unavailable' : await admin.call('extra-socket.set', {path})
  if (state === 'serving') return `Postmaster answers at ${path} too, whenever it runs.`
  if (state === 'in use') return `Postmaster takes ${path} over as soon as gmail-proxy stops.`
  await admin.call('extra-socket.set', {path: null})
  return linkAsRoot(path, apiSocket)
}

async function linkAsRoot(path: string, apiSocket: string): Promise<string> {
  if (await isListening(path)) {
    throw new Refusal('CONFLICT', `gmail-proxy still listens at ${path}`, 'Stop and disable it, then import again.')
  }
  if (!(await confirm("Link gmail-proxy's socket path to Postmaster's, with sudo?", true))) {
    throw notTaken('you chose not to link it', apiSocket)
  }
  await sudo(['mkdir', '-p', '-m', '755', dirname(path)])
  await sudo(['ln', '-sfn', apiSocket, path])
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
