import type {Policy} from '../../policy/schema.js'
import {type Daemon, perDaemon} from '../context.js'
import {contactsWorker} from './contacts.js'
import {customWorker} from './custom.js'
import {followUpsWorker} from './follow-ups.js'
import {invoicesWorker} from './invoices.js'
import {travelWorker} from './travel.js'
import {standingRulesWorker} from './unsubscribe/rules.js'
import {unsubscribeWorker} from './unsubscribe/worker.js'
import type {Worker} from './worker.js'

const builtIn: ((policy: Policy, daemon: Daemon) => Worker)[] = [
  travelWorker,
  invoicesWorker,
  contactsWorker,
  followUpsWorker,
  unsubscribeWorker,
  standingRulesWorker,
]

function build(policy: Policy, daemon: Daemon): Worker[] {
  const {custom, ...switches} = policy.workers
  const off = Object.entries(switches).flatMap(([name, {enabled}]) => (enabled ? [] : [name]))
  return [
    ...builtIn.map((create) => create(policy, daemon)).filter(({name}) => !off.includes(name)),
    ...Object.entries(custom).map(([name, declared]) => customWorker(name, declared, policy)),
  ]
}

const built = perDaemon(() => new WeakMap<Policy, Worker[]>())

/** The workers that the policy in force turns on. */
export function workersOf(daemon: Daemon): Worker[] {
  const {policy} = daemon.seals
  const workers = built(daemon).get(policy) ?? build(policy, daemon)
  built(daemon).set(policy, workers)
  return workers
}
