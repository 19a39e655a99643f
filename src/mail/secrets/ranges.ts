export interface Range {
  start: number
  end: number
}

/** The index of the first range that starts at or after `offset`, in a list sorted by start. */
export function indexFrom(ranges: Range[], offset: number): number {
  let low = 0
  for (let high = ranges.length; low < high; ) {
    const middle = (low + high) >>> 1
    if ((ranges[middle]?.start ?? 0) < offset) low = middle + 1
    else high = middle
  }
  return low
}

export function startingIn<T extends Range>(ranges: T[], from: number, to: number): T[] {
  return ranges.slice(indexFrom(ranges, from), indexFrom(ranges, to))
}

export function anyStartsIn(ranges: Range[], from: number, to: number): boolean {
  return (ranges[indexFrom(ranges, from)]?.start ?? to) < to
}

/** Sorted, with those that touch or overlap made one. */
export function merged(ranges: Range[]): Range[] {
  const result: Range[] = []
  for (const {start, end} of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1)
    if (last && start <= last.end) last.end = Math.max(last.end, end)
    else result.push({start, end})
  }
  return result
}

/** Sorted, without those that lie inside another. */
export function outermost<T extends Range>(ranges: T[]): T[] {
  const result: T[] = []
  for (const range of ranges.toSorted((a, b) => a.start - b.start || b.end - a.end))
    if (range.end > (result.at(-1)?.end ?? -1)) result.push(range)
  return result
}

/** Whether one of the ranges, which are sorted and apart, holds all of another. */
export function isWithin(ranges: Range[], {start, end}: Range): boolean {
  return (ranges[indexFrom(ranges, start + 1) - 1]?.end ?? 0) >= end
}

/** The pattern is global. `matchAll` would copy it for every call, which costs more than searching a short text. */
export function matchRanges(text: string, pattern: RegExp): Range[] {
  const ranges: Range[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    ranges.push({start: match.index, end: pattern.lastIndex})
    if (match[0] === '') pattern.lastIndex++
  }
  return ranges
}

/** Edits are sorted by start. One that starts inside an earlier one is dropped. */
export function replaceRanges(source: string, edits: (Range & {text: string})[]): string {
  let result = ''
  let taken = 0
  for (const {start, end, text} of edits) {
    if (start < taken) continue
    result += source.slice(taken, start) + text
    taken = end
  }
  return result + source.slice(taken)
}
