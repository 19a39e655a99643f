// Under `serve` the dashboard is a process of its own. A busy daemon then never delays a key, the process that holds
// credentials never loads React, and whichever of the two is killed, the other restores the terminal.
import {type ChildProcess, fork} from 'node:child_process'
import {once} from 'node:events'
import {packagePath} from '../../common/package.js'
import type {DashboardOptions} from './dashboard.js'
import {GIVE_BACK} from './terminal.js'

export interface Start {
  home: string
  passphrase: string
  options: DashboardOptions
}

export class DashboardProcess {
  /** Resolves to whether the dashboard ended as it should. */
  readonly ended: Promise<boolean>
  private readonly child: ChildProcess
  private readonly listening: Promise<unknown>

  /** Loads while the daemon starts, and leaves the terminal alone until it is sent a home. */
  constructor() {
    this.child = fork(packagePath('dist', 'ui', 'dashboard', 'beside.entry.js'), {execArgv: []})
    this.listening = new Promise((resolve) => this.child.once('message', resolve))
    this.ended = once(this.child, 'exit').then(([code, signal]) => {
      if (signal === 'SIGKILL' || signal === 'SIGABRT' || signal === 'SIGSEGV') process.stdout.write(GIVE_BACK)
      return code === 0
    })
  }

  /** The passphrase goes over the pipe between the two, and never into a command line or the environment. */
  start(message: Start): void {
    void this.listening.then(() => this.child.connected && this.child.send(message, () => {}))
  }

  async close(): Promise<void> {
    if (this.child.connected) this.child.disconnect()
    await this.ended
  }
}
