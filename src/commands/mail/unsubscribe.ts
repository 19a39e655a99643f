import {ActionCommand} from './_action.js'

export default class Unsubscribe extends ActionCommand {
  static override summary = 'Ask to unsubscribe from the list that sent a mail.'
  static override examples = ['<%= config.bin %> mail unsubscribe MESSAGE_ID']
  protected readonly action = 'unsubscribe'
}
