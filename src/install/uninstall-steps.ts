// Runs as root. Without `purge` the data stays, and so do the user and group whose ids it carries.
import {lstatSync, readlinkSync} from 'node:fs'
import {dirname} from 'node:path'
import {removeTree, staged} from './install-steps.js'
import {assertSafePlaces, type Step, type UninstallJob} from './job.js'
import {type InstallRecord, installFailed, type Layout, layoutAt, readRecord} from './layout.js'
import {platform} from './platform.js'
import {findUser} from './system.js'
import {notOnlyRoots} from './trust.js'

function removeProgram({prefix, program, unit, link, launcher, home}: Layout): void {
  const isLink = !notOnlyRoots(dirname(link)) && lstatSync(link, {throwIfNoEntry: false})?.isSymbolicLink()
  if (isLink && readlinkSync(link) === launcher) removeTree(link)
  // `import gmail-proxy` writes this rule, which links the old socket path at each boot.
  const linkRule = `${prefix}/etc/tmpfiles.d/postmaster-gmail-proxy.conf`
  if (!notOnlyRoots(dirname(linkRule))) removeTree(linkRule)
  for (const path of [unit, program, staged(program), staged(home.dir)]) removeTree(path)
}

function removeUsers(layout: Layout, {serviceUser, group, createdUser}: InstallRecord): void {
  if (createdUser && findUser(serviceUser)) platform().deleteUser(serviceUser)
  if (platform().groupId(group)) platform().deleteGroup(group)
  removeTree(layout.record)
}

function stopService(): void {
  platform().stop()
  platform().forget()
}

export function uninstallSteps({prefix, purge}: UninstallJob): Step[] {
  const layout = layoutAt(prefix)
  const record = readRecord(layout)
  if (!record) {
    throw installFailed(
      `no service is installed (there is no ${layout.record})`,
      'To leave foreground mode, run `postmaster account remove` for each account and delete its home.',
    )
  }
  assertSafePlaces(layout)
  const user = record.createdUser ? `the user ${record.serviceUser} and ` : ''
  const erase = (): void => [layout.home.dir, layout.log].forEach(removeTree)
  const steps: (Step | false)[] = [
    prefix === '' && {says: 'Stop the service, and no longer start it at boot', run: stopService},
    {says: `Remove ${layout.unit} and ${layout.program}`, run: () => removeProgram(layout)},
    purge && {says: `Erase ${layout.home.dir}: the vault, stored mail and audit log`, run: erase},
    purge && {says: `Delete ${user}the group ${record.group}`, run: () => removeUsers(layout, record)},
  ]
  return steps.filter((step) => step !== false)
}
