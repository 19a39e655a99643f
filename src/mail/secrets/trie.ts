export const ROOT = 0

/** A prefix tree over UTF-16 units. It finds any of many words at a place in time that does not grow with their number. */
export class Trie<Value> {
  /** An open-addressed table of edges, three numbers each: parent, unit and child. The root is nobody's child. */
  private edges = new Int32Array(3 * 16)
  private readonly values: (Value[] | undefined)[] = [undefined]

  get isEmpty(): boolean {
    return this.values.length === 1
  }

  add(key: string, value: Value): void {
    let node = ROOT
    for (let at = 0; at < key.length; at++)
      node = this.step(node, key.charCodeAt(at)) ?? this.grow(node, key.charCodeAt(at))
    this.values[node] = [...(this.values[node] ?? []), value]
  }

  step(node: number, unit: number): number | undefined {
    return this.edges[this.slotOf(node, unit) + 2] || undefined
  }

  valuesAt(node: number): Value[] | undefined {
    return this.values[node]
  }

  private slotOf(node: number, unit: number): number {
    const {edges} = this
    let slot = 3 * ((Math.imul(node * 131 + unit, 0x9e3779b1) >>> 8) & (edges.length / 3 - 1))
    while (edges[slot + 2] && (edges[slot] !== node || edges[slot + 1] !== unit)) slot = (slot + 3) % edges.length
    return slot
  }

  private link(node: number, unit: number, child: number): void {
    const slot = this.slotOf(node, unit)
    this.edges[slot] = node
    this.edges[slot + 1] = unit
    this.edges[slot + 2] = child
  }

  private grow(node: number, unit: number): number {
    const child = this.values.push(undefined) - 1
    if (child * 6 > this.edges.length) this.enlarge()
    this.link(node, unit, child)
    return child
  }

  private enlarge(): void {
    const old = this.edges
    this.edges = new Int32Array(old.length * 4)
    for (let slot = 0; slot < old.length; slot += 3)
      if (old[slot + 2]) this.link(old[slot] ?? 0, old[slot + 1] ?? 0, old[slot + 2] ?? 0)
  }
}
