import {Flags} from '@oclif/core'
import {OwnerCommand} from '../_base.js'
import {asOwner} from '../_owner.js'

export default class ConnectModel extends OwnerCommand {
  static override summary = 'Connect a model, which sorts the mail that rules can only guess at.'
  static override examples = [
    '<%= config.bin %> connect model',
    '<%= config.bin %> connect model --provider openai-compatible --url http://127.0.0.1:11434/v1 --model llama3.2',
    '<%= config.bin %> connect model --disconnect',
  ]
  static override flags = {
    provider: Flags.option({options: ['anthropic', 'openai-compatible'] as const, summary: 'The kind of service.'})(),
    model: Flags.string({summary: "The model's name. For Anthropic, Claude Haiku by default.", helpValue: 'NAME'}),
    url: Flags.string({
      summary: "An OpenAI-compatible service's address: HTTPS, or HTTP on loopback.",
      helpValue: 'URL',
    }),
    disconnect: Flags.boolean({
      summary: 'Stop using the model, and erase its key.',
      exclusive: ['provider', 'model', 'url'],
    }),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(ConnectModel)
    const {connectModel, disconnectModel} = await import('../../ui/connect/model.js')
    await asOwner(flags.home, (admin) => (flags.disconnect ? disconnectModel(admin) : connectModel(admin, flags)))
  }
}
