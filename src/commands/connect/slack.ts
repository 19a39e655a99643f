import {Flags} from '@oclif/core'
import {loopbackOrigin} from '../../common/loopback.js'
import {OwnerCommand} from '../_base.js'
import {asOwner} from '../_owner.js'
import {phoneFlags, standInFlag} from './_phone.js'

export default class ConnectSlack extends OwnerCommand {
  static override summary = 'Approve from Slack.'
  static override examples = [
    '<%= config.bin %> connect slack',
    '<%= config.bin %> connect slack --relay --agent-config /srv/agent',
    '<%= config.bin %> connect slack --disconnect',
  ]
  static override flags = {
    ...phoneFlags,
    relay: Flags.boolean({summary: "Take clicks that the agent's own Slack app forwards.", exclusive: ['slack-url']}),
    'slack-url': standInFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(ConnectSlack)
    const url = flags['slack-url'] && loopbackOrigin(flags['slack-url'], '--slack-url')
    const {disconnectChannel} = await import('../../ui/connect/phone.js')
    const {connectSlack, connectSlackRelay} = await import('../../ui/connect/slack.js')
    await asOwner(flags.home, (admin) => {
      if (flags.disconnect) return disconnectChannel(admin, flags.relay ? 'relay' : 'slack')
      return (flags.relay ? connectSlackRelay : connectSlack)(admin, {url, agentConfig: flags['agent-config']})
    })
  }
}
