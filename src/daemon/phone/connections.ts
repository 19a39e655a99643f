// Which channels are connected, and who may approve there. All of it is in the vault, where no file edit reaches.
import type {ChannelName, Credentials} from '../../client/wire/areas/phone.js'
import type {Core} from '../context.js'

export interface Approver {
  /** New at every connection, so that nothing posted under an earlier one counts. */
  id: string
  owner: string
  team: string
}

export interface Connection extends Approver {
  credentials: Credentials
  chat: string
  /** Whether only the owner is in the chat. */
  direct: boolean
}

export interface Relay extends Approver {
  signingSecret: string
}

export type Connections = Partial<Record<ChannelName, Connection> & {relay: Relay}>

export function connectionsOf({vault}: Core): Connections {
  return vault.section<Connections>('phone') ?? {}
}

export function saveConnections(core: Core, changes: Connections): void {
  core.vault.setSection('phone', {...connectionsOf(core), ...changes})
}

/** A policy whose seal is broken names no approvers. */
export function mayApprove(
  {seals}: Core,
  channel: ChannelName,
  connection: Approver,
  {user, team}: {user: string; team: string},
): boolean {
  if (team !== connection.team) return false
  seals.recheck()
  return user === connection.owner || (seals.policyIntact && seals.policy.approvals.approvers[channel].includes(user))
}
