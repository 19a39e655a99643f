import {Flags} from '@oclif/core'
import {findHome} from '../client/find-home.js'
import type {Finding} from '../client/findings.js'
import {BaseCommand} from './_base.js'

export default class Doctor extends BaseCommand {
  static override summary = 'Check the sign-in, approvals, seals and isolation. Exits 1 if there is a problem.'
  static override description = "For the owner of a service, isolation is checked as the agent's user, through sudo."
  static override examples = ['<%= config.bin %> doctor', '<%= config.bin %> doctor --this-user --json']
  static override flags = {'this-user': Flags.boolean({summary: 'Check isolation for this user alone, with no sudo.'})}
  static override enableJsonFlag = true

  async run(): Promise<Finding[]> {
    const {flags} = await this.parse(Doctor)
    const {diagnose} = await import('../install/doctor.js')
    const findings = await diagnose(await findHome(flags.home), this.config.version, {
      onlyThisUser: flags['this-user'],
      beforeSudo: (user) => {
        if (process.stdin.isTTY)
          this.logToStderr(`Checking as the agent's user, ${user}, so sudo may ask for your login password.`)
      },
    })
    if (!this.jsonEnabled()) this.log((await import('../ui/doctor.js')).formatFindings(findings))
    if (findings.some(({level}) => level === 'problem')) process.exitCode = 1
    return findings
  }
}
