import type {MailField} from '../types.js'

interface Operator {
  /** `text` is matched against what a sender wrote, `header` against a header that the agent is never shown. */
  takes: 'text' | 'header' | 'label' | 'feature' | 'date' | 'age' | 'size'
  field?: MailField
}

/** Gmail's operators (support.google.com/mail/answer/7190), and `l:`, its undocumented short form of `label:`. */
export const operators = {
  from: {takes: 'text', field: 'people'},
  to: {takes: 'text', field: 'people'},
  cc: {takes: 'text', field: 'people'},
  bcc: {takes: 'text', field: 'people'},
  subject: {takes: 'text', field: 'subject'},
  filename: {takes: 'text', field: 'filenames'},
  list: {takes: 'header'},
  deliveredto: {takes: 'header'},
  rfc822msgid: {takes: 'header'},
  label: {takes: 'label'},
  l: {takes: 'label'},
  in: {takes: 'label'},
  is: {takes: 'label'},
  category: {takes: 'label'},
  has: {takes: 'feature'},
  after: {takes: 'date'},
  before: {takes: 'date'},
  older: {takes: 'date'},
  newer: {takes: 'date'},
  older_than: {takes: 'age'},
  newer_than: {takes: 'age'},
  size: {takes: 'size'},
  larger: {takes: 'size'},
  smaller: {takes: 'size'},
} as const satisfies Record<string, Operator>

export function findOperator(name: string): Operator | undefined {
  return Object.hasOwn(operators, name) ? operators[name as keyof typeof operators] : undefined
}

/** The `has:` values that look for a link in the body, with the hosts of such links. */
export const linkFeatures = new Map([
  ['youtube', ['youtube.com', 'youtu.be']],
  ['drive', ['drive.google.com', 'docs.google.com']],
  ['document', ['docs.google.com']],
  ['spreadsheet', ['docs.google.com']],
  ['presentation', ['docs.google.com']],
])
