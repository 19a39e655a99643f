import {url as inspectorUrl} from 'node:inspector'
import {Refusal} from './refusal.js'

const EXPOSING_FLAG = /--(inspect|debug|heapsnapshot[-_]signal)/

/** Call before a process holds a secret. bin/run.js has already taken SIGUSR1, which would open the inspector. */
export function refuseDebugging(): void {
  const flags = [...process.execArgv, process.env.NODE_OPTIONS ?? ''].join(' ')
  if (inspectorUrl() === undefined && !EXPOSING_FLAG.test(flags)) return
  throw new Refusal(
    'DENIED',
    "Node's inspector is on, and would give other programs Postmaster's keys",
    'Remove the --inspect and --heapsnapshot-signal flags from the command and from NODE_OPTIONS.',
  )
}
