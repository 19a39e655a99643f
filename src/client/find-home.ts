import {existsSync, lstatSync, readdirSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {type Home, homeAt, ownHomeDir, SANDBOX_PREFIX, SERVICE_HOME} from '../common/home.js'
import {isListening} from './socket.js'

/** Newest first. Another user's folder is skipped, or anyone could pose as the daemon. */
function sandboxDirs(): string[] {
  return readdirSync(tmpdir())
    .filter((name) => name.startsWith(SANDBOX_PREFIX))
    .map((name) => join(tmpdir(), name))
    .map((dir) => ({dir, stat: lstatSync(dir, {throwIfNoEntry: false})}))
    .filter(({stat}) => stat?.isDirectory() && stat.uid === process.getuid?.())
    .sort((a, b) => (b.stat?.birthtimeMs ?? 0) - (a.stat?.birthtimeMs ?? 0))
    .map(({dir}) => dir)
}

async function firstRunning(dirs: string[]): Promise<Home | undefined> {
  for (const home of dirs.map(homeAt)) if (await isListening(home.apiSocket)) return home
  return undefined
}

/** The installation that a command means: the chosen one, else a running one, else the one that is set up. */
export async function findHome(chosen?: string, {sandboxes = true} = {}): Promise<Home> {
  if (chosen) return homeAt(chosen)
  const running =
    (await firstRunning([SERVICE_HOME, ownHomeDir()])) ?? (sandboxes ? await firstRunning(sandboxDirs()) : undefined)
  return running ?? homeAt(existsSync(homeAt(SERVICE_HOME).vault) ? SERVICE_HOME : ownHomeDir())
}
