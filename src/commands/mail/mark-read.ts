import {ActionCommand} from './_action.js'

export default class MarkRead extends ActionCommand {
  static override summary = 'Ask to mark mail as read.'
  static override examples = ['<%= config.bin %> mail mark-read --thread THREAD_ID']
  protected readonly action = 'mark_read'
}
