import {Flags} from '@oclif/core'
import {ActionCommand} from './_action.js'

const names = {multiple: true, multipleNonGreedy: true, helpValue: 'LABEL'} as const

export default class Label extends ActionCommand {
  static override summary = 'Ask to add or remove labels.'
  static override examples = ['<%= config.bin %> mail label MESSAGE_ID --add STARRED --remove UNREAD']
  static override flags = {
    ...ActionCommand.flags,
    add: Flags.string({summary: 'A label to add.', ...names}),
    remove: Flags.string({summary: 'A label to remove.', ...names}),
  }
  protected readonly action = 'label'
}
