export interface Position {
  date: number
  id: string
}

/** Items by date. A walk is not disturbed by changes made while it is under way. */
export class Timeline<T extends Position> {
  private items: T[] = []
  private sorted = true

  add(item: T): void {
    const last = this.items.at(-1)
    if (last && compare(last, item) > 0) this.sorted = false
    this.items.push(item)
  }

  remove(item: T): void {
    this.items = this.items.toSpliced(this.items.lastIndexOf(item), 1)
  }

  *newestFirst(before?: Position): Generator<T> {
    if (!this.sorted) this.items = this.items.toSorted(compare)
    this.sorted = true
    const {items} = this
    for (let at = (before ? countBefore(items, before) : items.length) - 1; at >= 0; at--) yield items[at] as T
  }
}

export function compare(a: Position, b: Position): number {
  return a.date - b.date || (a.id < b.id ? -1 : Number(a.id > b.id))
}

function countBefore(items: Position[], position: Position): number {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (compare(items[middle] as Position, position) < 0) low = middle + 1
    else high = middle
  }
  return low
}
