// Shows the policy, and takes a newly signed policy or whitelist from the owner.
import type {PolicyView} from '../../client/wire/areas/policy.js'
import {decide} from '../../policy/decide.js'
import {explainChange, explainPolicy, type Reader} from '../../policy/explain.js'
import {operations} from '../../policy/tiers.js'
import type {Whitelist} from '../../policy/whitelist.js'
import type {Daemon, Feature} from '../context.js'
import {foundEntries, install, sealedPolicy, sealedWhitelist} from './documents.js'

export function policyFeature(daemon: Daemon): Feature {
  const {seals, accounts} = daemon
  return {
    api: {'GET /policy': () => view(daemon, 'agent')},
    admin: {
      'policy.view': () => view(daemon, 'owner'),
      'policy.get': () => ({...sealedPolicy(daemon), accounts: accounts.all().map(({email}) => email)}),
      'policy.install': (signed, request) => {
        const before = sealedPolicy(daemon).signed ?? seals.policy
        const revision = install(daemon, 'policy', signed)
        const {gains, losses, other} = explainChange(before, seals.policy)
        request.note({revision, gains: gains.length, losses: losses.length, other_changes: other.length})
        return null
      },
      'whitelist.get': () => sealedWhitelist(daemon),
      'whitelist.found': () => foundEntries(daemon),
      'whitelist.install': (signed, request) => {
        const before = sealedWhitelist(daemon).signed ?? seals.whitelist
        const revision = install(daemon, 'whitelist', signed)
        request.note({revision, added: onlyIn(seals.whitelist, before), removed: onlyIn(before, seals.whitelist)})
        return null
      },
    },
  }
}

function view({seals, accounts}: Daemon, reader: Reader): PolicyView {
  seals.assertIntact()
  const tiersOf = (account: Parameters<typeof decide>[1]): PolicyView['accounts'][number]['tiers'] =>
    Object.fromEntries(Object.keys(operations).map((name) => [name, decide(seals.policy, account, name).tier]))
  const shown = accounts.all().map(({email, access}) => ({email, access, tiers: tiersOf({email, access})}))
  const readOnly = shown
    .filter(({access}) => access === 'read-only')
    .map(({email}) => `${email} is read-only: the agent can change nothing there, and cannot write drafts.`)
  return {accounts: shown, summary: [...readOnly, ...explainPolicy(seals.policy, reader)]}
}

function onlyIn(whitelist: Whitelist, other: Whitelist): string[] {
  const known = new Set(other.entries.map(({recipient}) => recipient))
  return whitelist.entries.map(({recipient}) => recipient).filter((recipient) => !known.has(recipient))
}
