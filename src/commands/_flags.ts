import {Flags} from '@oclif/core'

export const serviceFlags = {
  node: Flags.string({summary: 'The Node binary that the service gets a copy of.', helpValue: 'PATH'}),
  prefix: Flags.string({
    summary: "Put the service's files under this scratch folder, and start nothing. Its user is still real.",
    helpValue: 'DIR',
  }),
  'dry-run': Flags.boolean({summary: 'Say what would be done, and change nothing.'}),
}

export const accountFlags = {
  client: Flags.string({summary: "The OAuth client's JSON file, from Google Cloud.", helpValue: 'FILE'}),
  access: Flags.option({options: ['read-only', 'read-write'] as const, summary: 'What Google lets Postmaster do.'})(),
}
