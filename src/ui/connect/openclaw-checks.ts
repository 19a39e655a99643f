import type {OpenclawCli} from './openclaw-cli.js'

export interface Hooks {
  enabled?: boolean
  token?: string
  path?: string
  presets?: string[]
  mappings?: unknown[]
  gmail?: {account?: string}
}

/** The parts of OpenClaw's configuration file that matter here. */
export interface OpenclawFile {
  hooks?: Hooks
  plugins?: {entries?: {imap?: {enabled?: boolean}}}
  mcp?: {servers?: Record<string, {enabled?: boolean; command?: string; args?: string[]; url?: string}>}
}

export interface Skill {
  name: string
  eligible: boolean
  modelVisible: boolean
}

const MAIL_SKILLS = /^(gog|himalaya)$|gmail/i
const MAIL_SERVERS = /gmail|google.?workspace|imap/i

/** What lets OpenClaw reach mail without Postmaster's scrubbing and approvals, each with its remedy. */
export function otherWaysIn(hooks: Hooks, file: OpenclawFile, skills: Skill[]): string[] {
  const imap = file.plugins?.entries?.imap
  const servers = Object.entries(file.mcp?.servers ?? {}).filter(
    ([name, {enabled, command, args, url}]) =>
      name !== 'postmaster' && enabled !== false && MAIL_SERVERS.test([name, command, args, url].join(' ')),
  )
  return [
    ...(hooks.gmail?.account ? ['its own Gmail watcher: `openclaw config unset hooks.gmail`'] : []),
    ...(imap && imap.enabled !== false ? ['its IMAP trigger: `openclaw config unset plugins.entries.imap`'] : []),
    ...skills
      .filter(({name, eligible}) => eligible && MAIL_SKILLS.test(name))
      .map(({name}) => `the ${name} skill: remove it, and sign its program out of this mailbox`),
    ...servers.map(([name]) => `the MCP server ${name}: \`openclaw mcp unset ${name}\``),
  ]
}

/** The first reason why OpenClaw cannot start Postmaster's MCP server. */
export async function probeFault(openclaw: OpenclawCli): Promise<string | undefined> {
  type Report = {ok: boolean; servers: {issues: {level: string; message: string}[]}[]}
  const report = await openclaw.json<Report>(['mcp', 'doctor', 'postmaster', '--probe'])
  if (report?.ok) return undefined
  return report?.servers[0]?.issues.find(({level}) => level === 'error')?.message ?? 'it gave no reason'
}
