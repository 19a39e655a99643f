// Health, pause and the audit log.
import {readFileSync} from 'node:fs'
import type {AgentHealth, Health} from '../client/wire/health.js'
import {within} from '../common/async.js'
import {packagePath} from '../common/package.js'
import type {Account} from './accounts.js'
import {listAudit, verifyAudit} from './audit/read.js'
import type {Daemon, Feature} from './context.js'

const FIRST_SYNC_WAIT_MS = 1500

function accountHealth({email, access, gmail, sync}: Account): Health['accounts'][number] {
  const limit = gmail.quota.limit()
  return {
    email,
    access,
    token: gmail.tokens.state,
    synced_at: sync.syncedAt === undefined ? null : new Date(sync.syncedAt).toISOString(),
    in_sync: sync.inSync,
    quota: {used: gmail.quota.used, limit: Number.isFinite(limit) ? limit : null},
  }
}

function forAgent(health: Health): AgentHealth {
  return {...health, accounts: health.accounts.map((account) => ({...account, quota: {limit: account.quota.limit}}))}
}

function overallStatus({gate, accounts}: Daemon, health: Health): Health['status'] {
  if (gate.paused) return 'paused'
  if (health.problems.length > 0 || health.poller.consecutive_errors > 0 || accounts.all().length === 0)
    return 'degraded'
  return accounts.all().every(({sync}) => sync.inSync) ? 'ok' : 'starting'
}

/** A caller who waits for /health to answer should not be told `starting` for the sake of one round trip. */
function firstSync(accounts: Account[]): Promise<unknown> {
  const starting = accounts.filter(({sync}) => !sync.inSync && sync.consecutiveErrors === 0)
  return within<unknown>(FIRST_SYNC_WAIT_MS, Promise.allSettled(starting.map(({sync}) => sync.fresh())), () => {})
}

export function controlFeature(daemon: Daemon, features: Feature[]): Feature {
  const {gate, audit} = daemon
  const {version} = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'))

  const health = async (): Promise<Health> => {
    daemon.seals.recheck()
    await firstSync(daemon.accounts.all())
    const all = daemon.accounts.all()
    const accounts = all.map(accountHealth)
    const tokens = accounts.map(({token}) => token).sort((a, b) => a.expires_in_secs - b.expires_in_secs)
    const report: Health = {
      status: 'starting',
      watch: {active: false, expiration: null, last_history_id: all[0]?.sync.cursor ?? null},
      token: tokens[0] ?? {valid: false, expires_in_secs: 0},
      poller: {
        connected: all.length > 0 && all.every(({sync}) => sync.inSync),
        last_message_received: null,
        last_message_delivered: null,
        consecutive_errors: Math.max(0, ...all.map(({sync}) => sync.consecutiveErrors)),
      },
      version,
      mode: daemon.vault.header.mode,
      problems: daemon.alerts.list(),
      accounts,
    }
    for (const feature of features) feature.report?.(report)
    return {...report, status: overallStatus(daemon, report)}
  }

  const setPaused = (paused: boolean): null => {
    gate.setPaused(paused)
    if (!paused) daemon.alerts.clear('vault')
    return null
  }

  return {
    api: {
      'GET /health': async () => forAgent(await health()),
      'POST /pause': () => setPaused(true) ?? {status: 'paused'},
    },
    admin: {
      hello: () => null,
      health: async () => {
        const report = await health()
        const missing = daemon.accounts.all().filter(({labels}) => labels.blockedLabelMissing)
        return {...report, missing_blocked_label: missing.map(({email}) => email)}
      },
      pause: () => setPaused(true),
      resume: () => setPaused(false),
      'blocked-label.confirm': async ({account}, request) => {
        request.note({account})
        await daemon.accounts.get(account).sync.confirmBlockedLabel()
        return null
      },
      'audit.list': (filter) => listAudit(audit, filter),
      'audit.verify': () => verifyAudit(audit),
    },
  }
}
