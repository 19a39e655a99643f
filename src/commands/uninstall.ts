import {Flags} from '@oclif/core'
import type {UninstallJob} from '../install/job.js'
import {OwnerCommand} from './_base.js'
import {serviceFlags} from './_flags.js'

export default class Uninstall extends OwnerCommand {
  static override summary = 'Remove the service. Its data stays unless you add --purge.'
  static override examples = ['<%= config.bin %> uninstall', '<%= config.bin %> uninstall --purge --dry-run']
  static override flags = {
    purge: Flags.boolean({summary: "Also revoke the sign-ins, erase the data and delete the service's user."}),
    prefix: serviceFlags.prefix,
    'dry-run': serviceFlags['dry-run'],
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Uninstall)
    const layout = (await import('../install/layout.js')).layoutAt(flags.prefix)
    const job: UninstallJob = {action: 'uninstall', prefix: layout.prefix, purge: flags.purge ?? false}
    const {previewJob, removeService} = await import('./_service.js')
    if (flags['dry-run']) this.log(previewJob(job))
    else await removeService(job, layout)
  }
}
