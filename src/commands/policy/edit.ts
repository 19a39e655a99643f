import {OwnerCommand} from '../_base.js'

export default class PolicyEdit extends OwnerCommand {
  static override summary = 'Open your policy file in an editor, then compile and sign it.'
  static override examples = ['<%= config.bin %> policy edit', 'EDITOR="code --wait" <%= config.bin %> policy edit']

  async run(): Promise<void> {
    const {flags} = await this.parse(PolicyEdit)
    const {asOwner} = await import('../_owner.js')
    const {editAndSign} = await import('../../ui/policy.js')
    await asOwner(flags.home, (admin) => editAndSign(admin, (line) => this.log(line)))
  }
}
