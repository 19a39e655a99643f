/** Runs work with the same key one after another, in the order asked. Work must not ask for its own key. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>()

  take<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.last.get(key) ?? Promise.resolve()).then(work)
    const ended = result
      .catch(() => {})
      .then(() => {
        if (this.last.get(key) === ended) this.last.delete(key)
      })
    this.last.set(key, ended)
    return result
  }

  async idle(): Promise<void> {
    await Promise.all(this.last.values())
  }
}
