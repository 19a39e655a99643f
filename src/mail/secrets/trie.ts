export const ROOT = 0

/** A prefix tree over UTF-16 units. It finds any of many words at a place in time that does not grow with their number. */
export class Trie<Value> {
  private readonly edges: (Map<number, number> | undefined)[] = [undefined]
  private readonly values: (Value[] | undefined)[] = [undefined]

  get isEmpty(): boolean {
    return this.edges.length === 1
  }

  add(key: string, value: Value): void {
    let node = ROOT
    for (let at = 0; at < key.length; at++)
      node = this.step(node, key.charCodeAt(at)) ?? this.grow(node, key.charCodeAt(at))
    this.values[node] = [...(this.values[node] ?? []), value]
  }

  step(node: number, unit: number): number | undefined {
    return this.edges[node]?.get(unit)
  }

  valuesAt(node: number): Value[] | undefined {
    return this.values[node]
  }

  private grow(node: number, unit: number): number {
    const child = this.edges.push(undefined) - 1
    this.values.push(undefined)
    this.edges[node] = (this.edges[node] ?? new Map()).set(unit, child)
    return child
  }
}
