import {Args} from '@oclif/core'
import type {AdminClient} from '../client/admin.js'
import {printableLine} from '../common/printable.js'
import {Refusal} from '../common/refusal.js'
import {OwnerCommand} from './_base.js'

async function newestUndoable(admin: AdminClient): Promise<string> {
  const newest = (await admin.call('approvals.list', {closed: 500})).find(({canUndo}) => canUndo)
  if (newest) return newest.id
  throw new Refusal(
    'NOT_FOUND',
    'there is nothing to undo',
    'Archive, label, mark read and trash can be undone for 30 days.',
  )
}

export default class Undo extends OwnerCommand {
  static override summary = 'Reverse an archive, label, mark-read or trash action.'
  static override examples = ['<%= config.bin %> undo', '<%= config.bin %> undo 3f9c2a7be014']
  static override args = {id: Args.string({description: "The approval's id. Without it, the newest action."})}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Undo)
    const {asOwner} = await import('./_owner.js')
    const {summary} = await asOwner(flags.home, async (admin) =>
      admin.call('approvals.undo', {id: args.id ?? (await newestUndoable(admin))}),
    )
    this.log(`Undone: ${printableLine(summary)}`)
  }
}
