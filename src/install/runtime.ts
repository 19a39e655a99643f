// The Node that the service runs. Its binary is copied, but the libraries that it loads stay where they are.
import {existsSync, realpathSync} from 'node:fs'
import {resolve} from 'node:path'
import {installFailed} from './layout.js'
import {attempt, type User} from './system.js'
import {notOnlyRoots} from './trust.js'

const PROBE = 'JSON.stringify([process.versions.node, process.report.getReport().sharedObjects])'
const USUAL_PLACES = ['/usr/local/bin/node', '/usr/bin/node']
export const NODE_HINT =
  'Install Node from https://nodejs.org or with nvm, whose builds are self-contained, and name it with --node PATH.'

/** Why the service cannot run on this Node, if it cannot. */
function faultOf(node: string, user?: User): string | undefined {
  const answer = attempt([node, '--print', PROBE], {uid: user?.uid, gid: user?.gid})
  if (!answer?.startsWith('["')) return user ? 'does not start once copied' : 'does not run as Node'
  const [version, libraries] = JSON.parse(answer) as [string, string[]]
  if (version.localeCompare('20.19', 'en', {numeric: true}) < 0) return `is version ${version}, older than 20.19`
  const weak = libraries.find((path) => path.startsWith('/') && path !== realpathSync(node) && notOnlyRoots(path))
  return weak && `loads ${weak}, which a user other than root can replace`
}

export function assertSafeNode(node: string, user?: User): void {
  const fault = faultOf(node, user)
  if (fault) throw installFailed(`the Node at ${node} ${fault}`, NODE_HINT)
}

/** The chosen Node, else this one, else the system's, if any is safe: Homebrew's loads libraries that its user can write. */
export function chooseNode(chosen?: string): string | undefined {
  if (chosen) assertSafeNode(resolve(chosen))
  const node = chosen ?? [process.execPath, ...USUAL_PLACES.filter(existsSync)].find((candidate) => !faultOf(candidate))
  return node && realpathSync(node)
}
