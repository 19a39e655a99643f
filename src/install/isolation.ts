// What an agent could do as its user. It asks the system what that user may do, and opens nothing.
import {accessSync, constants, existsSync, lstatSync} from 'node:fs'
import {homedir, userInfo} from 'node:os'
import {join} from 'node:path'
import {type Finding, ok} from '../client/findings.js'
import type {Home} from '../common/home.js'
import {packagePath} from '../common/package.js'
import {type InstallRecord, type Layout, layoutOf, readRecord} from './layout.js'
import {programFiles} from './program.js'
import {runAsAgent} from './service.js'
import {attempt, groupsOf, isRoot} from './system.js'
import {STICKY, withFolders} from './trust.js'

const CHECK = 'isolation'
const ROOT_GROUPS = ['docker', 'lxd', 'incus-admin', 'disk']

/** Where other tools keep a mail sign-in, under the user's home. */
const MAIL_TOOLS: Record<string, string[]> = {
  gog: ['.config/gogcli', 'Library/Application Support/gogcli'],
  gws: ['.config/gws'],
  'a Gmail MCP server': ['.gmail-mcp', '.google_workspace_mcp'],
  himalaya: ['.config/himalaya', 'Library/Application Support/himalaya'],
  'an IMAP or SMTP tool': ['.mbsyncrc', '.offlineimaprc', '.msmtprc', '.fetchmailrc'],
  Thunderbird: ['.thunderbird', 'Library/Thunderbird'],
  'Apple Mail': ['Library/Mail'],
}

export interface IsolationCheck {
  /** Otherwise the owner and root get the findings for each of the service's agent users. */
  onlyThisUser: boolean
  beforeSudo(user: string): void
}

function may(path: string, mode: number): boolean {
  try {
    accessSync(path, mode)
    return true
  } catch {
    return false
  }
}

/** A file's owner can make it writable, and a sticky folder lets nobody replace another's entry. */
function canChange(path: string): boolean {
  const stat = lstatSync(path, {throwIfNoEntry: false})
  return stat !== undefined && (stat.uid === userInfo().uid || (!(stat.mode & STICKY) && may(path, constants.W_OK)))
}

function firstChangeable(files: string[]): string | undefined {
  return withFolders(files).findLast(canChange)
}

function finding(level: Finding['level'], message: string, fix: string): Finding {
  return {check: CHECK, level, message, fix}
}

function servicePrograms(layout: Layout): string[] {
  const packages = programFiles(join(layout.program, 'app')).map(({from}) => from)
  return [layout.unit, layout.node, layout.launcher, ...packages]
}

function serviceFindings(who: string, layout: Layout): Finding[] {
  const {home} = layout
  const changeable = firstChangeable(servicePrograms(layout))
  const readable = [home.serviceKey, home.vault, home.store, home.auditDir].find((path) => may(path, constants.R_OK))
  return [
    changeable
      ? finding(
          'problem',
          `${who} can change ${changeable}.`,
          'Run `postmaster install` again, and keep that place for root.',
        )
      : ok(CHECK, `${who} cannot change the service's program.`),
    readable
      ? finding(
          'problem',
          `${who} can read ${readable}.`,
          `Run \`sudo chmod go-rwx ${readable}\`. If the agent may have read the key, start afresh with \`postmaster uninstall --purge\`.`,
        )
      : ok(CHECK, `${who} cannot read the key, vault, store or audit log.`),
  ]
}

function sharedAccount(who: string, {owner}: InstallRecord, hasPhone: boolean): Finding[] {
  if (owner !== userInfo().username) return []
  const fix = `${hasPhone ? 'Approve by phone' : 'Connect a phone channel and approve there'}, or give the agent its own user with \`postmaster install --agent-user USER\`.`
  return [
    finding(hasPhone ? 'note' : 'warning', `${who} shares the owner's user, and could intercept the passphrase.`, fix),
  ]
}

function foregroundFinding(who: string, home: Home): Finding {
  const isDaemonsUser = lstatSync(home.dir).uid === userInfo().uid
  const changeable = firstChangeable([process.execPath, ...programFiles(packagePath()).map(({from}) => from)])
  if (!isDaemonsUser && !changeable)
    return ok(CHECK, `${who} is not the daemon's user, and cannot change this program.`)
  const can = isDaemonsUser ? "shares the daemon's user" : `can change ${changeable}`
  return finding('warning', `${who} ${can}, so it could catch the passphrase.`, 'Run `postmaster install`.')
}

/** `sudo -l` only lists, and `-k` keeps a password that was just typed from counting. */
function rootFinding(who: string): Finding {
  const {username} = userInfo()
  const group = groupsOf(username).find((name) => ROOT_GROUPS.includes(name))
  if (group)
    return finding(
      'problem',
      `${who} can become root through the group ${group}.`,
      `Take ${username} out of that group, or give the agent its own user.`,
    )
  return sudoFinding(who, attempt(['sudo', '-k', '-n', '-l']) ?? '')
}

export function sudoFinding(who: string, rules: string): Finding {
  if (/NOPASSWD:.*\bALL\s*$|!authenticate/m.test(rules)) {
    return finding(
      'problem',
      `${who} can become root without a password.`,
      'Remove its NOPASSWD rule with `sudo visudo`, or give the agent its own user.',
    )
  }
  if (!rules.includes('NOPASSWD')) return ok(CHECK, `${who} has no way to root without a password that doctor knows.`)
  return finding(
    'warning',
    `${who} can run some commands through sudo without a password.`,
    'Check them with `sudo -l`.',
  )
}

function otherToolsFinding(who: string): Finding {
  const tools = Object.entries(MAIL_TOOLS).filter(([, paths]) =>
    paths.some((path) => may(join(homedir(), path), constants.R_OK)),
  )
  if (tools.length === 0) return ok(CHECK, `${who} has no other mail tool that doctor knows.`)
  return finding(
    'warning',
    `${who} may reach your mail around Postmaster, through ${tools.map(([name]) => name).join(', ')}.`,
    'Sign those out of Gmail, and revoke them at https://myaccount.google.com/connections.',
  )
}

/** Only a process of that user can ask what it may do, so `doctor` is run as that user. */
async function agentFindings(user: string, {launcher, prefix, home}: Layout): Promise<Finding[]> {
  const findings = await runAsAgent<Finding[]>(home, ['doctor', '--this-user'], user)
  const command = `sudo -H -u ${user} ${launcher} doctor${prefix && ` --home ${home.dir}`}`
  if (!Array.isArray(findings)) {
    return [finding('warning', `The agent's user ${user} could not be checked without sudo.`, `Run \`${command}\`.`)]
  }
  const isolation = findings.filter(({check}) => check === CHECK)
  // It gives none if it cannot reach the daemon, and then says why.
  return isolation.length > 0
    ? isolation
    : findings.map((other) => ({...other, message: `As ${user}: ${other.message}`}))
}

export async function isolationFindings(home: Home, hasPhone: boolean, check: IsolationCheck): Promise<Finding[]> {
  const {username} = userInfo()
  const layout = layoutOf(home)
  const record = layout && existsSync(layout.program) ? readRecord(layout) : undefined
  if (check.onlyThisUser || !layout || !record || !(isRoot() || record.owner === username))
    return ownFindings(home, hasPhone, layout, record)
  if (record.agentUsers.length === 0) {
    return [finding('note', 'The agent runs in a container.', 'Run `postmaster doctor` there too.')]
  }
  const findings = record.agentUsers.includes(username) ? ownFindings(home, hasPhone, layout, record) : []
  for (const user of record.agentUsers.filter((name) => name !== username)) {
    if (!isRoot()) check.beforeSudo(user)
    findings.push(...(await agentFindings(user, layout)))
  }
  return findings
}

function ownFindings(home: Home, hasPhone: boolean, layout?: Layout, record?: InstallRecord): Finding[] {
  const {username} = userInfo()
  const who = `An agent running as ${username}`
  // In a container, only the sockets' folder is there.
  if (!existsSync(home.vault)) return [ok(CHECK, `${who} sees only the sockets.`), otherToolsFinding(who)]
  if (isRoot()) {
    return [
      finding(
        'problem',
        `${who} can read every key, and so all mail, and can send without approval.`,
        'Give the agent a user of its own, and run doctor as that user.',
      ),
    ]
  }
  const own =
    layout && record
      ? [...serviceFindings(who, layout), ...sharedAccount(who, record, hasPhone)]
      : [foregroundFinding(who, home)]
  return [...own, rootFinding(who), otherToolsFinding(who)]
}
