import type {AdminClient} from '../client/admin.js'
import type {SortedMail} from '../client/wire/areas/live.js'
import {chunks} from '../common/async.js'
import {printable} from '../common/printable.js'
import {table} from './table.js'

export interface TriageRun {
  dry_run: boolean
  mails: SortedMail[]
  /** Withheld, blocked, deleted and sent mail. */
  skipped: number
  /** Accounts whose labels stay in Postmaster: read-only ones, or all if the policy says so. */
  not_labelled: string[]
}

const MAILS_PER_STEP = 8
/** A batch of any size costs the same quota, so labels are applied only this often. */
const STEPS_PER_LABELLING = 25
const BAR_CELLS = 24
const MAX_ROWS = 200

function drawProgress(finished: number, total: number): void {
  if (!process.stderr.isTTY || total === 0) return
  const filled = Math.round((BAR_CELLS * finished) / total)
  process.stderr.write(`\r\x1b[KSorting ${'█'.repeat(filled)}${'░'.repeat(BAR_CELLS - filled)} ${finished}/${total}`)
}

/** Works in small steps, so that Ctrl-C stops it and a second run carries on from what is stored. */
export async function runTriage(
  admin: AdminClient,
  {since, account, dryRun}: {since: number; account?: string; dryRun: boolean},
): Promise<TriageRun> {
  const lists = await admin.call('triage.list', {since, account})
  const total = lists.reduce((sum, {ids}) => sum + ids.length, 0)
  const mails: SortedMail[] = []
  let finished = 0
  drawProgress(finished, total)
  try {
    for (const list of lists) {
      for (const steps of chunks(chunks(list.ids, MAILS_PER_STEP), STEPS_PER_LABELLING)) {
        for (const ids of steps) {
          mails.push(...(await admin.call('triage.sort', {account: list.account, ids, dry_run: dryRun})))
          finished += ids.length
          drawProgress(finished, total)
        }
        if (!dryRun) await admin.call('triage.label', {account: list.account})
      }
    }
  } finally {
    if (process.stderr.isTTY && total > 0) process.stderr.write('\n')
  }
  const not_labelled = lists.filter(({labels}) => !labels).map((list) => list.account)
  return {dry_run: dryRun, mails, skipped: total - mails.length, not_labelled}
}

/** Most frequent first. */
function tally(values: string[]): [string, number][] {
  const counts = new Map<string, number>()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].sort((a, b) => b[1] - a[1])
}

function outcome({dry_run, mails, skipped, not_labelled}: TriageRun): string[] {
  const categories = tally(mails.map(({triage}) => triage.category)).map(([name, count]) => `${count} ${name}`)
  const unasked = tally(mails.flatMap(({model_skipped}) => model_skipped ?? []))
  return [
    `${dry_run ? 'Would sort' : 'Sorted'} ${mails.length}: ${categories.join(', ') || 'nothing'}.`,
    ...(skipped > 0 ? [`Skipped ${skipped} that the agent may not see.`] : []),
    ...unasked.map(([cause, count]) => `The model was not asked about ${count}: ${cause}.`),
    ...not_labelled.map((account) => `Labels for ${account} are kept in Postmaster only.`),
    ...(dry_run ? ['Nothing was changed.'] : []),
  ]
}

export function formatTriage(run: TriageRun): string {
  if (run.mails.length + run.skipped === 0) return 'There is no mail in that time.'
  const rows = run.mails
    .slice(0, MAX_ROWS)
    .map(({from, subject, triage}) => [triage.category, triage.importance, triage.source, from, subject])
  const more = run.mails.length > MAX_ROWS ? `\n… and ${run.mails.length - MAX_ROWS} more, which --json lists.` : ''
  return `${table(['Category', 'Importance', 'Chosen by', 'From', 'Subject'], rows)}${more}\n\n${printable(outcome(run).join('\n'))}`
}
