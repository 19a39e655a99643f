import {Flags} from '@oclif/core'

export const phoneFlags = {
  disconnect: Flags.boolean({summary: 'Disconnect, and delete the secrets.'}),
  'agent-config': Flags.string({
    summary: "A file or folder of the agent's to search for the secrets, besides the usual places.",
    helpValue: 'PATH',
    multiple: true,
  }),
}

export const standInFlag = Flags.string({summary: 'Use a stand-in on loopback, for tests.', helpValue: 'URL'})
