import {existsSync} from 'node:fs'
import {type InstallRecord, type Layout, serveCommand} from './layout.js'
import type {Platform} from './platform.js'
import {attempt, run} from './system.js'

const UNIT = 'postmaster.service'

function unitText(layout: Layout, {serviceUser}: InstallRecord): string {
  return `# Written by \`postmaster install\`. Put changes in a drop-in: systemctl edit postmaster
[Unit]
Description=Postmaster, which keeps Gmail's credentials from an AI agent
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0

[Service]
User=${serviceUser}
ExecStart=${serveCommand(layout).join(' ')}
Restart=always
RestartSec=5
# The daemon ends its own children.
KillMode=mixed
UMask=0077
LimitCORE=0

NoNewPrivileges=yes
CapabilityBoundingSet=
ProtectSystem=strict
ReadWritePaths=${layout.home.dir}
ProtectHome=yes
PrivateTmp=yes
PrivateDevices=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
ProtectProc=invisible
LockPersonality=yes
RemoveIPC=yes
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
# The resolver asks netlink for this machine's addresses.
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
SystemCallArchitectures=native
# V8 compiles at run time, which needs memory keys and rules out MemoryDenyWriteExecute.
SystemCallFilter=@system-service pkey_alloc pkey_free pkey_mprotect
SystemCallErrorNumber=EPERM

[Install]
WantedBy=multi-user.target
`
}

function field(database: string, name: string, at: number): string | undefined {
  return attempt(['getent', database, name])?.split(':')[at]
}

/** New sockets inherit this default ACL. systemd-tmpfiles follows no links and, unlike setfacl, is always there. */
function admitAtOnce({home}: Layout, uids: number[]): void {
  const entries = ['d:u::rwx', 'd:g::rwx', 'd:o::---', ...uids.map((uid) => `d:u:${uid}:rw-`)]
  attempt(['systemd-tmpfiles', '--create', '-'], {input: `a ${home.runDir} - - - - ${entries.join(',')}\n`})
}

export const linux: Platform = {
  manager: 'systemd',
  defaultUser: 'postmaster',
  hints: {
    start: 'sudo systemctl start postmaster',
    stop: 'sudo systemctl stop postmaster',
    log: 'sudo journalctl -u postmaster',
  },
  // As sd_booted(3) tests it.
  isManagerRunning: () => existsSync('/run/systemd/system'),
  unitText,
  groupId: (group) => Number(field('group', group, 2)) || undefined,
  loginShell: (user) => field('passwd', user, 6) ?? '',
  createGroup: (group) => void run(['groupadd', '--system', group]),
  createUser(user, homeDir) {
    const shell = ['/usr/sbin/nologin', '/sbin/nologin'].find(existsSync) ?? '/bin/false'
    run(['useradd', '--system', '--user-group', '--no-create-home', '--home-dir', homeDir, '--shell', shell, user])
  },
  setMember: (group, user, isMember) => void run(['gpasswd', isMember ? '--add' : '--delete', user, group]),
  deleteGroup: (group) => void run(['groupdel', group]),
  deleteUser: (user) => void run(['userdel', user]),
  admitAtOnce,
  start() {
    run(['systemctl', 'daemon-reload'])
    run(['systemctl', 'enable', '--now', UNIT])
  },
  stop() {
    const state = attempt(['systemctl', 'show', '--property=LoadState', UNIT])
    if (state !== 'LoadState=not-found') run(['systemctl', 'stop', UNIT])
  },
  forget: () => void attempt(['systemctl', 'disable', UNIT]),
}
