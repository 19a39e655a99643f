import {Args} from '@oclif/core'
import {completionScript, shells} from '../ui/completion.js'
import {BaseCommand} from './_base.js'

export default class Completion extends BaseCommand {
  static override summary = 'Print a script that completes commands and flags in your shell.'
  static override examples = [
    {description: 'In ~/.bashrc:', command: 'eval "$(<%= config.bin %> completion bash)"'},
    {description: 'In ~/.zshrc, after compinit:', command: 'eval "$(<%= config.bin %> completion zsh)"'},
    {
      description: 'For fish:',
      command: '<%= config.bin %> completion fish > ~/.config/fish/completions/postmaster.fish',
    },
  ]
  static override args = {shell: Args.string({required: true, options: [...shells], description: 'Your shell.'})}

  async run(): Promise<void> {
    const {args} = await this.parse(Completion)
    process.stdout.write(completionScript(args.shell as (typeof shells)[number], this.config))
  }
}
