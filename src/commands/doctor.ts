import {findHome} from '../client/find-home.js'
import type {Finding} from '../client/findings.js'
import {BaseCommand} from './_base.js'

export default class Doctor extends BaseCommand {
  static override summary = 'Check the sign-in, approvals, seals and isolation. Exits 1 if there is a problem.'
  static override description = "Isolation is checked for the user who runs it, so run it as the agent's user too."
  static override examples = ['<%= config.bin %> doctor', 'sudo -u openclaw /opt/postmaster/bin/postmaster doctor']
  static override enableJsonFlag = true

  async run(): Promise<Finding[]> {
    const {flags} = await this.parse(Doctor)
    const {diagnose} = await import('../install/doctor.js')
    const findings = await diagnose(await findHome(flags.home), this.config.version)
    if (!this.jsonEnabled()) this.log((await import('../ui/doctor.js')).formatFindings(findings))
    if (findings.some(({level}) => level === 'problem')) process.exitCode = 1
    return findings
  }
}
