// Tells a waiting dashboard which topics changed. It keeps one number a topic, however much happens.
import {randomUUID} from 'node:crypto'
import type {Changes, Topic} from '../../client/wire/areas/dashboard.js'
import type {Bus, Topics} from '../bus.js'

const SOURCES: Record<Topic, (keyof Topics)[]> = {
  mail: ['arrival', 'mail-stored', 'mail-changed', 'mail-purged', 'seals', 'account-closed'],
  approvals: ['approval'],
  activity: ['audit'],
  records: ['records'],
  policy: ['seals'],
  health: ['pause', 'alert', 'account-opened', 'account-closed'],
}
const TOPICS = Object.keys(SOURCES) as Topic[]

export class Feed {
  private readonly run = randomUUID()
  private readonly changedAt = new Map<Topic, number>()
  private readonly waiting = new Set<() => void>()
  private count = 0

  constructor(bus: Bus) {
    for (const topic of TOPICS) for (const source of SOURCES[topic]) bus.on(source, () => this.note(topic))
  }

  async next(after: string, waitMs: number, signal: AbortSignal): Promise<Changes> {
    if (this.since(after).length === 0 && !signal.aborted) await this.change(waitMs, signal)
    return {cursor: `${this.run} ${this.count}`, changed: this.since(after)}
  }

  private note(topic: Topic): void {
    this.changedAt.set(topic, ++this.count)
    for (const wake of this.waiting) wake()
  }

  private since(cursor: string): Topic[] {
    const [run, count] = cursor.split(' ')
    return run === this.run ? TOPICS.filter((topic) => (this.changedAt.get(topic) ?? 0) > Number(count)) : TOPICS
  }

  private change(waitMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer)
        signal.removeEventListener('abort', wake)
        this.waiting.delete(wake)
        resolve()
      }
      const timer = setTimeout(wake, waitMs)
      signal.addEventListener('abort', wake)
      this.waiting.add(wake)
    })
  }
}
