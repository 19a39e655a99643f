import type {AuditRecord} from '../../client/wire/audit.js'
import {ACTIVITY_KEPT} from '../../client/wire/audit-window.js'
import {DAY_MS} from '../../common/time.js'
import {listAudit} from '../audit/read.js'
import type {Daemon} from '../context.js'

/** The end of the audit log. Its files are read once, when a dashboard first asks, and it is then followed in memory. */
export class RecentActivity {
  private records: AuditRecord[] = []
  private loaded?: Promise<void>

  constructor(private readonly daemon: Daemon) {}

  async after(seq: number): Promise<AuditRecord[]> {
    this.loaded ??= this.load()
    await this.loaded
    const since = this.daemon.now() - DAY_MS
    return this.records.slice(-ACTIVITY_KEPT).filter((record) => record.seq > seq && Date.parse(record.time) >= since)
  }

  private async load(): Promise<void> {
    const {audit, bus, now} = this.daemon
    const {seq: lastWritten} = audit.head
    const stopFollowing = bus.on('audit', (record) => {
      if (this.records.push(record) > 2 * ACTIVITY_KEPT) this.records = this.records.slice(-ACTIVITY_KEPT)
    })
    try {
      const written = await listAudit(audit, {limit: ACTIVITY_KEPT, since: now() - DAY_MS})
      this.records = written.filter(({seq}) => seq <= lastWritten).concat(this.records)
    } catch (error) {
      stopFollowing()
      this.records = []
      this.loaded = undefined
      throw error
    }
  }
}
