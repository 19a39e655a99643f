import {Args} from '@oclif/core'
import type {Approval} from '../client/wire/approval.js'
import {printableLine} from '../common/printable.js'
import {capitalised} from '../common/sentence.js'

export const approvalId = Args.string({required: true, description: "The approval's id, from the agent or its card."})

export function describeOutcome({status, summary, result, reason, canUndo, canAskAgain, id}: Approval): string {
  const counts = result?.changed === undefined ? '' : ` (${result.changed} changed)`
  const lines = [
    `${capitalised(status)}: ${summary}${counts}`,
    reason,
    canUndo && `To undo it: postmaster undo ${id}`,
    canAskAgain && `To try again: postmaster approve --again ${id}`,
  ]
  return lines.flatMap((line) => (line ? printableLine(line) : [])).join('\n')
}
