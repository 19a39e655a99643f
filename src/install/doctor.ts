import {existsSync} from 'node:fs'
import {ApiClient} from '../client/api.js'
import {daemonFindings, type Finding, problem} from '../client/findings.js'
import type {AgentHealth} from '../client/wire/health.js'
import type {Home} from '../common/home.js'
import {isRefusal, type Refusal} from '../common/refusal.js'
import {type IsolationCheck, isolationFindings} from './isolation.js'
import {type Layout, layoutOf} from './layout.js'
import {platform} from './platform.js'

export function howToStart(service: Layout): string {
  if (!existsSync(service.unit)) return 'Run `postmaster install`, which picks up its data.'
  const {start, log} = platform().hints
  return `Start it with \`${start}\`. If it stops again, \`${log}\` says why.`
}

function unreachable(home: Home, refusal: Refusal): Finding {
  if (refusal.code !== 'NOT_RUNNING') return problem('daemon', refusal)
  if (!existsSync(home.vault)) {
    return problem('daemon', {message: `nothing is set up in ${home.dir}`, hint: 'Run `postmaster setup`.'})
  }
  const service = layoutOf(home)
  return problem('daemon', {message: refusal.message, hint: service ? howToStart(service) : 'Run `postmaster serve`.'})
}

function versionFindings({version, mode}: AgentHealth, ownVersion: string): Finding[] {
  if (version === ownVersion) return []
  const fix = mode === 'service' ? 'Run `postmaster install` with the newer one.' : 'Start the daemon again.'
  return [
    {
      check: 'daemon',
      level: 'warning',
      message: `This command is version ${ownVersion}, and the daemon ${version}.`,
      fix,
    },
  ]
}

export async function diagnose(home: Home, ownVersion: string, check: IsolationCheck): Promise<Finding[]> {
  const api = new ApiClient(home)
  try {
    const health = await api.call('GET /health', {})
    const hasPhone = Boolean(health.phone?.length)
    const isolation = health.mode === 'sandbox' ? [] : await isolationFindings(home, hasPhone, check)
    return [...(await daemonFindings(api, health)), ...versionFindings(health, ownVersion), ...isolation]
  } catch (error) {
    if (!isRefusal(error)) throw error
    return [unreachable(home, error)]
  }
}
