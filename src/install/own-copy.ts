// Root runs the installer from the owner's copy of Postmaster and Node, and the service gets those files.
import {lstatSync} from 'node:fs'
import {packagePath} from '../common/package.js'
import {type InstallRecord, installFailed} from './layout.js'
import {programFiles} from './program.js'
import {findUser, run} from './system.js'
import {STICKY, withFolders} from './trust.js'

function firstChangeableBy(user: string, paths: string[]): string | undefined {
  const [own, groups] = [findUser(user)?.uid, run(['id', '-G', user]).split(' ').map(Number)]
  return paths.findLast((path) => {
    const stat = lstatSync(path)
    const isOpen = stat.mode & (groups.includes(stat.gid) ? 0o020 : 0o002) && !stat.isSymbolicLink()
    return stat.uid === own || (isOpen && !(stat.isDirectory() && stat.mode & STICKY))
  })
}

/** An agent that shares the owner's user, or is root, can anyway, and the owner is told so. */
export function assertAgentCannotChange({agentUsers, owner}: InstallRecord, nodes: string[]): void {
  const paths = withFolders([...nodes, ...programFiles(packagePath()).map(({from}) => from)])
  for (const user of agentUsers.filter((name) => name !== owner && findUser(name)?.uid !== 0)) {
    const path = firstChangeableBy(user, paths)
    if (!path) continue
    throw installFailed(
      `the agent's user ${user} can change ${path}, and with it what root would run and where you type the passphrase`,
      'Install Node and Postmaster afresh where that user cannot write, and run that copy.',
    )
  }
}
