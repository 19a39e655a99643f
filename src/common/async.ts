/** Maps with at most `limit` calls running, keeping the order. The first failure stops new calls. */
export async function mapLimit<T, R>(items: readonly T[], limit: number, map: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = new Array(items.length)
  let next = 0
  const work = async (): Promise<void> => {
    while (next < items.length) {
      const index = next++
      try {
        results[index] = await map(items[index] as T)
      } catch (error) {
        next = items.length
        throw error
      }
    }
  }
  await Promise.all(Array.from({length: Math.min(limit, items.length)}, work))
  return results
}

/** Settles like `work`, or like `late()` once the time is up. The work itself carries on. */
export function within<T>(milliseconds: number, work: Promise<T>, late: () => T): Promise<T> {
  if (!Number.isFinite(milliseconds)) return work
  let timer: NodeJS.Timeout
  const timeUp = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, milliseconds))
  })
  return Promise.race([work, timeUp.then(late)]).finally(() => clearTimeout(timer))
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({length: Math.ceil(items.length / size)}, (_, at) => items.slice(at * size, (at + 1) * size))
}

/** Lets callers with the same key share one running call. */
export class SharedCalls<T> {
  private readonly running = new Map<string, Promise<T>>()

  run(key: string, start: () => Promise<T>): Promise<T> {
    const call = this.running.get(key) ?? start().finally(() => this.running.delete(key))
    this.running.set(key, call)
    return call
  }
}
