import {OwnerCommand} from './_base.js'

export default class Codegen extends OwnerCommand {
  static override summary = 'Compile your policy file, show what changes, and sign it.'
  static override description = 'A running daemon takes the new policy at once. This also repairs a broken seal.'
  static override examples = ['<%= config.bin %> codegen']

  async run(): Promise<void> {
    const {flags} = await this.parse(Codegen)
    const {asOwner} = await import('./_owner.js')
    const {compileAndSign} = await import('../ui/policy.js')
    await asOwner(flags.home, (admin) => compileAndSign(admin, (line) => this.log(line)))
  }
}
