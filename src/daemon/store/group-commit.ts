import type {Store} from './store.js'

interface Write {
  work(): void
  done(): void
  failed(error: unknown): void
}

/** Writes that come in one turn of the event loop share a transaction, since a commit encrypts each page it touched. */
export class GroupCommit {
  private readonly waiting: Write[] = []

  constructor(private readonly store: Store) {}

  /** Resolves once `work` is committed. It runs a second time, alone, if the shared transaction fails. */
  write<T>(work: () => T): Promise<T> {
    if (this.waiting.length === 0) setImmediate(() => this.commit(this.waiting.splice(0)))
    return new Promise((resolve, failed) => {
      let result: T
      const keepResult = (): void => {
        result = work()
      }
      this.waiting.push({work: keepResult, done: () => resolve(result), failed})
    })
  }

  private commit(writes: Write[]): void {
    try {
      this.store.transaction(() => {
        for (const write of writes) write.work()
      })
      for (const write of writes) write.done()
    } catch (error) {
      if (writes.length === 1) writes[0]?.failed(error)
      else for (const write of writes) this.commit([write])
    }
  }
}
