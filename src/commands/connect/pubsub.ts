import {Flags} from '@oclif/core'
import {OwnerCommand} from '../_base.js'
import {asOwner} from '../_owner.js'

export default class ConnectPubsub extends OwnerCommand {
  static override summary = 'Have Gmail announce new mail at once, through Google Cloud Pub/Sub.'
  static override examples = [
    '<%= config.bin %> connect pubsub',
    '<%= config.bin %> connect pubsub --mode push --project my-project --url https://my-machine.my-tailnet.ts.net/',
    '<%= config.bin %> connect pubsub --disconnect',
  ]
  static override flags = {
    account: Flags.string({summary: 'The account to connect.', helpValue: 'ADDRESS'}),
    mode: Flags.option({options: ['pull', 'push'] as const, summary: 'How notifications arrive.'})(),
    project: Flags.string({summary: "The id of the OAuth client's Google Cloud project.", helpValue: 'ID'}),
    name: Flags.string({summary: 'The name of the topic and subscription.', default: 'postmaster', helpValue: 'NAME'}),
    url: Flags.string({summary: 'For push: the public address of the tunnel.', helpValue: 'URL'}),
    port: Flags.integer({
      summary: 'For push: the loopback port, 8788 by default.',
      min: 1024,
      max: 65_535,
      helpValue: 'N',
    }),
    endpoint: Flags.string({summary: 'For tests: a Pub/Sub emulator on loopback.', helpValue: 'URL'}),
    'keys-url': Flags.string({summary: "For tests: Google's signing keys, served on loopback.", helpValue: 'URL'}),
    disconnect: Flags.boolean({summary: 'Go back to polling alone.', exclusive: ['mode', 'project', 'url']}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(ConnectPubsub)
    const {connectPubsub, disconnectPubsub} = await import('../../ui/connect/pubsub.js')
    await asOwner(flags.home, (admin) =>
      flags.disconnect
        ? disconnectPubsub(admin, flags.account)
        : connectPubsub(admin, {...flags, keysUrl: flags['keys-url']}),
    )
  }
}
