export const HOUR_MS = 3_600_000
export const DAY_MS = 24 * HOUR_MS

/** 1, 2, 4… times `firstMs`, up to `maxMs`. */
export function backOff(failures: number, firstMs: number, maxMs: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), maxMs)
}
