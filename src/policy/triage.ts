import type {Policy} from './schema.js'

export const builtInImportances = ['urgent', 'important', 'normal', 'low'] as const
export const builtInCategories = [
  'personal',
  'work',
  'calendar',
  'travel',
  'finance',
  'shopping',
  'dev',
  'social',
  'notification',
  'bulk',
  'other',
] as const

export function importancesOf({triage}: Policy): string[] {
  return [...new Set([...builtInImportances, ...triage.extra_importances])]
}

export function categoriesOf({triage}: Policy): string[] {
  return [...new Set([...builtInCategories, ...triage.extra_categories])]
}
