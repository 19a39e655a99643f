import {ActionCommand} from './_action.js'

export default class Trash extends ActionCommand {
  static override summary = 'Ask to move mail to the trash.'
  static override examples = ['<%= config.bin %> mail trash MESSAGE_ID']
  protected readonly action = 'trash'
}
