import {BaseCommand} from './_base.js'

export default class Mcp extends BaseCommand {
  static override summary = 'Serve mail tools to an MCP client on standard input and output.'
  static override description = 'It is only a client of the API socket, so it holds no credential.'
  static override examples = ['claude mcp add postmaster -- <%= config.bin %> mcp']

  async run(): Promise<void> {
    const {flags} = await this.parse(Mcp)
    const {serveMcp} = await import('../mcp/server.js')
    serveMcp(this.config.version, flags.home)
  }
}
