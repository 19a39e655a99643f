import {resolve} from 'node:path'
import {Flags} from '@oclif/core'
import {OwnerCommand} from '../_base.js'
import {asOwner} from '../_owner.js'

export default class ConnectOpenclaw extends OwnerCommand {
  static override summary = 'Give OpenClaw the skill, the MCP server and a hook for new mail.'
  static override description = "It works through OpenClaw's own command line, and keeps what is already configured."
  static override examples = ['<%= config.bin %> connect openclaw', '<%= config.bin %> connect openclaw --user claw']
  static override flags = {
    user: Flags.string({
      summary: "The user that OpenClaw runs as. By default the service's agent user, or you.",
      helpValue: 'NAME',
    }),
    command: Flags.string({summary: "OpenClaw's program, if it is not on that user's PATH.", helpValue: 'PATH'}),
    agent: Flags.string({summary: "Which of OpenClaw's agents gets the events.", helpValue: 'ID'}),
    'hook-url': Flags.string({summary: "The hook's address, if the gateway is not on loopback.", helpValue: 'URL'}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(ConnectOpenclaw)
    const {connectOpenclaw} = await import('../../ui/connect/openclaw.js')
    const {agentOf} = await import('../_agent.js')
    const command = flags.command?.includes('/') ? resolve(flags.command) : flags.command
    await asOwner(flags.home, (admin) => {
      const {user, program} = agentOf(admin.home)
      return connectOpenclaw(admin, {
        user: flags.user ?? user,
        program,
        command,
        agent: flags.agent,
        hookUrl: flags['hook-url'],
      })
    })
  }
}
