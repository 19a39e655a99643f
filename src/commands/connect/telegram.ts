import {loopbackOrigin} from '../../common/loopback.js'
import {OwnerCommand} from '../_base.js'
import {asOwner} from '../_owner.js'
import {phoneFlags, standInFlag} from './_phone.js'

export default class ConnectTelegram extends OwnerCommand {
  static override summary = 'Approve from Telegram.'
  static override examples = ['<%= config.bin %> connect telegram', '<%= config.bin %> connect telegram --disconnect']
  static override flags = {...phoneFlags, 'telegram-url': standInFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(ConnectTelegram)
    const url = flags['telegram-url'] && loopbackOrigin(flags['telegram-url'], '--telegram-url')
    const {disconnectChannel} = await import('../../ui/connect/phone.js')
    const {connectTelegram} = await import('../../ui/connect/telegram.js')
    await asOwner(flags.home, (admin) =>
      flags.disconnect
        ? disconnectChannel(admin, 'telegram')
        : connectTelegram(admin, {url, agentConfig: flags['agent-config']}),
    )
  }
}
