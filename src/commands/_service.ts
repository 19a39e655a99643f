// The owner's way through installing the service, shared by `install` and `setup`.
import {existsSync, mkdtempSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {AdminClient, fetchChallenge} from '../client/admin.js'
import type {Home} from '../common/home.js'
import {packagePath} from '../common/package.js'
import {runAsRoot, stepsOf} from '../install/elevate.js'
import {type Handover, movedHome, newHome} from '../install/handover.js'
import {
  assertServiceCanRun,
  type InstallJob,
  type Job,
  membersOf,
  recordFor,
  type UninstallJob,
} from '../install/job.js'
import {type InstallRecord, type Layout, readRecord, serveCommand} from '../install/layout.js'
import {downloadNode} from '../install/official-node.js'
import {assertAgentCannotChange} from '../install/own-copy.js'
import {platform} from '../install/platform.js'
import {chooseNode, NODE_HINT} from '../install/runtime.js'
import {installService, ownerName, waitForService} from '../install/service.js'
import {findUser, isRoot} from '../install/system.js'
import {confirm} from '../ui/ask.js'
import {REVOKE_URL, removeAccount} from '../ui/wizard/accounts.js'
import {acceptRootAgent, askAgentUsers, askNewPassphrase, cancelled, withPassphrase} from '../ui/wizard/protection.js'
import {done, line, say, warn} from '../ui/wizard/say.js'
import {readVaultFile} from '../vault/file.js'
import {MIN_PASSPHRASE_LENGTH} from '../vault/keys.js'

export interface ServiceOptions {
  layout: Layout
  serviceUser?: string
  agentUsers?: string[]
  node?: string
  googleUrl?: string
  /** A foreground home to carry over, if it holds a vault. */
  from: Home
  /** Under a prefix nothing starts the service, so only a caller that needs it waits. */
  wait: boolean
}

function installJob({layout, serviceUser, agentUsers}: ServiceOptions): InstallJob {
  return {action: 'install', prefix: layout.prefix, owner: ownerName(), serviceUser, agentUsers}
}

function holdsForegroundVault({vault}: Home): boolean {
  return existsSync(vault) && readVaultFile(vault).header.mode === 'foreground'
}

function carriesOver({layout, from}: ServiceOptions): boolean {
  return !existsSync(layout.home.vault) && holdsForegroundVault(from)
}

/** A service that answers checks the passphrase. One that does not cannot, and then sudo is the lock. */
async function ownerOfService({home}: Layout): Promise<AdminClient | undefined> {
  const answers = await fetchChallenge(home).then(Boolean, () => false)
  return answers ? withPassphrase((passphrase) => AdminClient.connect(home, passphrase)) : undefined
}

function announceSudo(): void {
  if (!isRoot()) say('The next part needs root, so sudo may ask for your login password.')
}

async function prepareData(options: ServiceOptions): Promise<Partial<Handover> & {passphrase?: string}> {
  if (existsSync(options.layout.home.vault)) {
    if (packagePath().startsWith(`${options.layout.program}/`)) {
      warn(
        'This is the service\'s own copy, so its version stays. To upgrade, run `"$(npm prefix -g)/bin/postmaster" install`.',
      )
    }
    if (holdsForegroundVault(options.from)) {
      warn(
        `${options.from.dir} holds a vault too, which the service does not use. If an interrupted move left it, delete all in that folder but policy.config.json.`,
      )
    }
    await ownerOfService(options.layout)
    return {}
  }
  if (carriesOver(options)) {
    say(
      `Your accounts, policy and data move from ${options.from.dir} to the service. An agent that was given that folder needs \`postmaster connect openclaw\` again, or its --home taken out.`,
    )
    return withPassphrase(async (passphrase) => ({...(await movedHome(options.from, passphrase)), passphrase}))
  }
  const passphrase = await askNewPassphrase(MIN_PASSPHRASE_LENGTH)
  return {...(await newHome(passphrase, options.googleUrl)), passphrase}
}

function adviseOnAgent({home}: Layout, {agentUsers, owner, group}: InstallRecord): void {
  if (agentUsers.includes(owner)) {
    warn('An agent that shares your user could intercept what you type there, so approve by phone.')
  } else if (agentUsers.length === 0) {
    say(`Give the agent's container the sockets' folder and their group, for example:`)
    line(`\n    docker run -v ${home.runDir}:${home.runDir} --group-add ${platform().groupId(group)} …\n`)
  }
}

/** A process keeps the groups that it started with. */
function warnOfFormerAgents(record: InstallRecord, before: InstallRecord | undefined): void {
  for (const user of before?.agentUsers.filter((name) => !membersOf(record).includes(name)) ?? []) {
    warn(`Programs that ${user} already has running can reach the sockets until they end, so stop them.`)
  }
}

async function officialNode(scratch: string): Promise<string> {
  say(
    "Your Node loads libraries that a user can replace, as Homebrew's does, so the service cannot run on it. Node's official build needs none. Only the service would use it.",
  )
  if (!(await confirm(`Download Node ${process.version} from nodejs.org (about 50 MB)?`, true)))
    throw cancelled(NODE_HINT)
  say('Downloading…')
  return downloadNode(scratch)
}

/** Installs or upgrades. Gives the passphrase if it made or moved a vault. */
export async function setUpService(options: ServiceOptions): Promise<string | undefined> {
  const job = installJob(options)
  assertServiceCanRun(options.layout)
  const scratch = mkdtempSync(join(tmpdir(), 'pm-node-'))
  try {
    return await installWith(chooseNode(options.node) ?? (await officialNode(scratch)), job, options)
  } finally {
    rmSync(scratch, {recursive: true, force: true})
  }
}

async function installWith(node: string, job: InstallJob, options: ServiceOptions): Promise<string | undefined> {
  const {layout} = options
  const before = readRecord(layout)
  if (!before) job.agentUsers ??= await askAgentUsers(job.owner, (name) => Boolean(findUser(name)))
  stepsOf(job)
  const record = recordFor(job, layout)
  assertAgentCannotChange(record, [node, process.execPath])
  if (job.agentUsers?.some((name) => findUser(name)?.uid === 0)) await acceptRootAgent()
  const {parcels = [], finish, passphrase} = await prepareData(options)
  let hasTakenOver = false
  try {
    announceSudo()
    say('Installing, which takes a moment…')
    await installService(job, node, parcels, done)
    if (layout.prefix)
      say(`Under a prefix nothing starts it. As ${record.serviceUser}, run: \`${serveCommand(layout).join(' ')}\``)
    if (options.wait) await waitForService(layout)
    hasTakenOver = options.wait
  } finally {
    await finish?.(hasTakenOver)
  }
  if (hasTakenOver) done('The service is running.')
  adviseOnAgent(layout, record)
  warnOfFormerAgents(record, before)
  return passphrase
}

export function previewJob(job: Job): string {
  return ['Nothing was changed. As root, this would:', ...stepsOf(job).map(({says}) => `  - ${says}`)].join('\n')
}

export function previewInstall(options: ServiceOptions): string {
  const {layout, from} = options
  const job = installJob(options)
  return [
    previewJob(job),
    `Node would be copied from ${chooseNode(options.node) ?? 'nodejs.org, if you agree, since none here is self-contained'}.`,
    ...(carriesOver(options) ? [`The accounts, policy and data in ${from.dir} would move to the service.`] : []),
    `\n${layout.unit} would hold:\n\n${platform().unitText(layout, recordFor(job, layout))}`,
  ].join('\n')
}

async function revokeSignIns(admin: AdminClient | undefined): Promise<void> {
  if (!admin) return warn(`The service is not running, so it cannot revoke its sign-ins. Do that at ${REVOKE_URL}.`)
  for (const {email} of await admin.call('account.list', {})) await removeAccount(admin, email)
}

export async function removeService(job: UninstallJob, layout: Layout): Promise<void> {
  stepsOf(job)
  const admin = await ownerOfService(layout)
  if (job.purge) warn('This erases the vault, stored mail and audit log for good. Your mail stays in Gmail.')
  if (!(await confirm(job.purge ? 'Remove the service and all its data?' : 'Remove the service?'))) throw cancelled()
  if (job.purge) await revokeSignIns(admin)
  announceSudo()
  await runAsRoot(job, [], done)
  if (!job.purge) say(`The data stays in ${layout.home.dir}. \`postmaster install\` picks it up again.`)
}
