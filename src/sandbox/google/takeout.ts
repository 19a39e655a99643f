import {untranslatedLabels} from '../../mail/raw/takeout.js'
import {isLabelName, isSystemLabel} from './labels.js'

/** One mail's Takeout labels as Gmail's system ids and the owner's label names. */
export function gmailLabels(names: string[]): string[] {
  return untranslatedLabels(names).flatMap((name) => gmailLabel(name) ?? [])
}

function gmailLabel(name: string): string | undefined {
  const id = name.toUpperCase().replace(/^CATEGORY /, 'CATEGORY_')
  if (isSystemLabel(id)) return id
  return isLabelName(name) && !id.startsWith('CATEGORY_') ? name : undefined
}
