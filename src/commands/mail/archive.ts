import {ActionCommand} from './_action.js'

export default class Archive extends ActionCommand {
  static override summary = 'Ask to take mail out of the inbox.'
  static override examples = [
    '<%= config.bin %> mail archive MESSAGE_ID',
    '<%= config.bin %> mail archive --query "category:promotions older_than:30d"',
  ]
  protected readonly action = 'archive'
}
