// The audit log: one file a day, each record chained to the one before by a keyed hash.

import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import {join} from 'node:path'
import type {AuditEntry, AuditRecord} from '../../client/wire/audit.js'
import {storageFailure} from '../../common/files.js'
import {DAY_MS} from '../../common/time.js'
import type {Bus} from '../bus.js'
import type {Store} from '../store/store.js'
import {
  auditFiles,
  type ChainLink,
  chainMac,
  endsInMidLine,
  fileNameFor,
  lastLink,
  PRUNE_ACTION,
  START,
} from './files.js'

/** Past this, the agent's requests are refused until the next day, so that it cannot fill the disk. */
const MAX_BYTES_A_DAY = 256 * 1024 * 1024

export class AuditLog {
  private file?: {name: string; descriptor: number; size: number}
  private link: ChainLink
  private savedSeq: number
  private newestName: string

  constructor(
    readonly dir: string,
    readonly key: string,
    private readonly parts: {store: Store; bus: Bus; now: () => number},
  ) {
    mkdirSync(dir, {recursive: true, mode: 0o700})
    const names = auditFiles(dir)
    const saved = parts.store.setting<ChainLink>('', 'audit head') ?? START
    const written = names.length > 0 ? lastLink(join(dir, names.at(-1) as string)) : undefined
    // Carrying on from the store's copy leaves a visible gap where records were cut off the end.
    this.link = written && written.seq >= saved.seq ? written : saved
    this.savedSeq = saved.seq
    this.newestName = names.at(-1) ?? ''
  }

  get head(): ChainLink {
    return this.link
  }

  get isFull(): boolean {
    return this.file?.name === this.currentName() && this.file.size > MAX_BYTES_A_DAY
  }

  /** Throws if the record cannot be written. An entry holds no body, and of a withheld mail only its id and reason. */
  record(entry: AuditEntry): void {
    const body = {v: 1 as const, seq: this.link.seq + 1, time: new Date(this.parts.now()).toISOString(), ...entry}
    const record: AuditRecord = {...body, mac: chainMac(this.key, this.link, body)}
    this.append(`${JSON.stringify(record)}\n`)
    this.link = {seq: record.seq, mac: record.mac}
    this.parts.bus.emit('audit', record)
  }

  /** Keeps the end of the chain in the store, so that a shortened log is noticed. */
  saveHead(): void {
    if (this.savedSeq === this.link.seq) return
    this.parts.store.setSetting('', 'audit head', this.link)
    this.savedSeq = this.link.seq
  }

  /** Deletes old files, and records where the chain now starts. */
  prune(keptDays: number): void {
    const oldestKept = fileNameFor(this.parts.now() - keptDays * DAY_MS)
    // A clock that jumps ahead must not empty the log, so that many files always stay.
    const old = auditFiles(this.dir)
      .slice(0, -keptDays)
      .filter((name) => name < oldestKept)
    const through = old.length > 0 && lastLink(join(this.dir, old.at(-1) as string))
    if (!through) return
    this.record({actor: 'daemon', action: PRUNE_ACTION, outcome: 'ok', through})
    for (const name of old) rmSync(join(this.dir, name))
  }

  close(): void {
    if (this.file) closeSync(this.file.descriptor)
    this.file = undefined
  }

  /** Never an earlier file than the newest, so that the chain stays in order when the clock is set back. */
  private currentName(): string {
    const today = fileNameFor(this.parts.now())
    return today.localeCompare(this.newestName) > 0 ? today : this.newestName
  }

  private append(line: string): void {
    try {
      const file = this.open(this.currentName())
      try {
        writeFileSync(file.descriptor, line)
      } catch (error) {
        ftruncateSync(file.descriptor, file.size)
        throw error
      }
      file.size += Buffer.byteLength(line)
    } catch (error) {
      throw storageFailure('the audit log', error)
    }
  }

  private open(name: string): NonNullable<AuditLog['file']> {
    // A file that was deleted under us would swallow every later record.
    if (this.file?.name === name && fstatSync(this.file.descriptor).nlink > 0) return this.file
    this.close()
    mkdirSync(this.dir, {recursive: true, mode: 0o700})
    const path = join(this.dir, name)
    if (existsSync(path) && endsInMidLine(path)) appendFileSync(path, '\n')
    const descriptor = openSync(path, 'a', 0o600)
    this.newestName = name
    this.file = {name, descriptor, size: fstatSync(descriptor).size}
    return this.file
  }
}
