import {OwnerCommand} from './_base.js'
import {asOwner} from './_owner.js'

export default class Passphrase extends OwnerCommand {
  static override summary = "Change the owner's passphrase."
  static override examples = ['<%= config.bin %> passphrase']

  async run(): Promise<void> {
    const {flags} = await this.parse(Passphrase)
    const {changePassphrase} = await import('../client/passphrase.js')
    const {askNewPassphrase} = await import('../ui/wizard/protection.js')
    const {done} = await import('../ui/wizard/say.js')
    const {MIN_PASSPHRASE_LENGTH} = await import('../vault/keys.js')
    await asOwner(flags.home, async (admin) => {
      // The sandbox refuses here, before the questions.
      await admin.call('passphrase.begin', {})
      await changePassphrase(admin, await askNewPassphrase(MIN_PASSPHRASE_LENGTH))
      done('The passphrase is changed. A dashboard that is open needs to be started again.')
    })
  }
}
