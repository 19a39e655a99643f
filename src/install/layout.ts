// Where the service's files are, and the record of how it was installed.
import {existsSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {readJsonIfValid} from '../common/files.js'
import {type Home, homeAt, SERVICE_HOME} from '../common/home.js'
import {Refusal} from '../common/refusal.js'

export const LAUNCHD_LABEL = 'local.postmaster'

const RECORD = '/etc/postmaster.json'

export interface Layout {
  /** A scratch folder that stands for `/`, or empty. */
  prefix: string
  program: string
  node: string
  script: string
  launcher: string
  /** Puts the launcher on everyone's PATH. */
  link: string
  record: string
  unit: string
  /** launchd has no journal. */
  log: string
  home: Home
}

/** Readable by all, written by root. It holds no secret. */
export interface InstallRecord {
  format: 1
  serviceUser: string
  /** Its members can open the sockets. */
  group: string
  owner: string
  agentUsers: string[]
  /** A user that was there before is never deleted. */
  createdUser: boolean
}

export function layoutAt(chosenPrefix?: string): Layout {
  const prefix = chosenPrefix ? resolve(chosenPrefix).replace(/\/$/, '') : ''
  // These paths go unquoted into a unit, a property list and a shell script.
  if (!/^[\w./-]*$/.test(prefix)) {
    throw new Refusal('BAD_REQUEST', '--prefix has a space or a special character', 'Choose a plain path.')
  }
  const program = `${prefix}/opt/postmaster`
  const unit =
    process.platform === 'darwin'
      ? `/Library/LaunchDaemons/${LAUNCHD_LABEL}.plist`
      : '/etc/systemd/system/postmaster.service'
  return {
    prefix,
    program,
    node: join(program, 'node'),
    script: join(program, 'app/bin/run.js'),
    launcher: join(program, 'bin/postmaster'),
    link: `${prefix}/usr/local/bin/postmaster`,
    record: prefix + RECORD,
    unit: prefix + unit,
    log: `${prefix}/var/log/postmaster.log`,
    home: homeAt(prefix + SERVICE_HOME),
  }
}

/** The service that `home` belongs to, if it is one's. */
export function layoutOf(home: Home): Layout | undefined {
  const prefix = home.dir.slice(0, -SERVICE_HOME.length)
  return home.dir.endsWith(SERVICE_HOME) && (prefix === '' || existsSync(prefix + RECORD))
    ? layoutAt(prefix)
    : undefined
}

export function serveCommand({node, script, home}: Layout): string[] {
  return [node, script, 'serve', '--home', home.dir]
}

export function readRecord(layout: Layout): InstallRecord | undefined {
  const record = readJsonIfValid(layout.record) as InstallRecord | undefined
  if (!record || record.format === 1) return record
  throw installFailed(`${layout.record} was written by a newer Postmaster`, 'Upgrade Postmaster.')
}

export function installFailed(cause: string, hint: string): Refusal {
  return new Refusal('INSTALL_FAILED', cause, hint)
}
