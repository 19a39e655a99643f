// Connects OpenClaw through its own command line, and keeps whatever else is configured there.
import {chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {parse} from 'jsonc-parser'
import type {AdminClient} from '../../client/admin.js'
import {packagePath} from '../../common/package.js'
import {Refusal} from '../../common/refusal.js'
import {bullets, done, say, warn} from '../wizard/say.js'
import {type Hooks, type OpenclawFile, otherWaysIn, probeFault, type Skill} from './openclaw-checks.js'
import {OpenclawCli} from './openclaw-cli.js'
import {connectHook, type HookChoices} from './openclaw-hook.js'

export interface OpenclawChoices extends HookChoices {
  /** The user that OpenClaw runs as. This one by default. */
  user?: string
  /** OpenClaw's program, if it is not on that user's PATH. */
  command?: string
  /** How that user starts Postmaster. This copy by default. */
  program?: string[]
}

export async function connectOpenclaw(admin: AdminClient, choices: OpenclawChoices = {}): Promise<void> {
  const openclaw = new OpenclawCli(choices.user, choices.command)
  const program = choices.program ?? [process.execPath, packagePath('bin', 'run.js')]
  say(
    `Setting up the OpenClaw of the user ${openclaw.user}${openclaw.isOtherUser ? ', through sudo' : ''}. This takes up to a minute.`,
  )
  const hooks = (await openclaw.json<Hooks>(['config', 'get', 'hooks'])) ?? {}
  await checkAccess(openclaw, program, admin.home.dir)
  await registerServer(openclaw, [...program, 'mcp', '--home', admin.home.dir])
  await installSkill(openclaw, ['env', `POSTMASTER_HOME=${admin.home.dir}`, ...program, 'mail'])
  const skills = (await openclaw.json<{skills: Skill[]}>(['skills', 'list']))?.skills ?? []
  if (skills.some(({name, modelVisible}) => name === 'postmaster' && modelVisible))
    done('OpenClaw lists the postmaster skill.')
  else warn('The skill is installed, but OpenClaw does not offer it. `openclaw skills info postmaster` says why.')
  const file = await readConfigFile(openclaw)
  await connectHook(admin, openclaw, {hooks, file}, choices)
  warnOfOtherWays(otherWaysIn(hooks, file, skills))
}

/** The MCP server starts even when it cannot reach the daemon, so OpenClaw's own probe would not notice. */
async function checkAccess(openclaw: OpenclawCli, program: string[], home: string): Promise<void> {
  const {stdout} = await openclaw.exec([...program, 'status', '--json', '--home', home])
  if (stdout.includes('"accounts"')) return
  const cause = stdout.includes('"code"') ? "open Postmaster's socket" : `run ${program.join(' ')}`
  throw new Refusal(
    'DENIED',
    `the user ${openclaw.user} cannot ${cause}`,
    `Run \`postmaster install --agent-user ${openclaw.user}\`, then this command again.`,
  )
}

/** A patch merges, so a tool filter that the owner has set stays. */
async function registerServer(openclaw: OpenclawCli, [command, ...args]: string[]): Promise<void> {
  await openclaw.run(['config', 'patch', '--stdin'], JSON.stringify({mcp: {servers: {postmaster: {command, args}}}}))
  const fault = await probeFault(openclaw)
  if (fault) {
    throw new Refusal(
      'SERVICE_FAILED',
      `OpenClaw cannot use the MCP server: ${fault}`,
      'See `openclaw mcp doctor postmaster --probe`.',
    )
  }
  done('OpenClaw has registered and probed the MCP server.')
}

async function installSkill(openclaw: OpenclawCli, mailCommand: string[]): Promise<void> {
  const skill = readFileSync(packagePath('assets', 'openclaw', 'SKILL.md'), 'utf8')
  // A user's own temporary folder can be closed to other users.
  const folder = mkdtempSync('/tmp/postmaster-skill-')
  const file = join(folder, 'SKILL.md')
  try {
    writeFileSync(
      file,
      skill.replace('{{mail}}', () => mailCommand.map(shellWord).join(' ')),
    )
    chmodSync(file, 0o644)
    chmodSync(folder, 0o755)
    await openclaw.run(['skills', 'install', folder, '--global', '--force'])
  } finally {
    rmSync(folder, {recursive: true, force: true})
  }
}

function shellWord(word: string): string {
  return /^[\w./=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

/** OpenClaw has just written the file, as plain JSON. What it includes from other files is not seen. */
async function readConfigFile(openclaw: OpenclawCli): Promise<OpenclawFile> {
  const found = await openclaw.json<{path: string}>(['config', 'file'])
  const {stdout} = await openclaw.exec(['cat', '--', String(found?.path)])
  return parse(stdout.slice(stdout.search(/^\{/m))) ?? {}
}

function warnOfOtherWays(ways: string[]): void {
  if (ways.length === 0) return
  warn('OpenClaw seems to have its own way into mail, which bypasses scrubbing and approvals. Close it:')
  bullets(ways)
}
