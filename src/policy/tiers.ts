export type Tier = 'permitted' | 'proof' | 'denied'

interface Row {
  /** The loosest tier that any policy can give. */
  loosest: Tier
  describes: string
}

/** Every operation. The default tiers are in policy.config.json; a row whose loosest tier is `denied` has no code. */
export const operations = {
  search: {loosest: 'permitted', describes: 'search mail'},
  read: {loosest: 'permitted', describes: 'read scrubbed mail'},
  attachment_text: {loosest: 'permitted', describes: 'read the text of attachments'},
  list_labels: {loosest: 'permitted', describes: 'list labels'},
  brief: {loosest: 'permitted', describes: 'read the brief'},
  records: {loosest: 'permitted', describes: "read the workers' records"},
  draft: {loosest: 'permitted', describes: 'write, revise and discard its own drafts'},
  archive: {loosest: 'permitted', describes: 'archive mail'},
  label: {loosest: 'permitted', describes: 'add and remove labels'},
  mark_read: {loosest: 'permitted', describes: 'mark mail as read'},
  send: {loosest: 'proof', describes: 'send mail'},
  forward: {loosest: 'proof', describes: 'forward or quote mail'},
  trash: {loosest: 'proof', describes: 'move mail to the trash'},
  unsubscribe: {loosest: 'proof', describes: 'unsubscribe from senders'},
  delete: {loosest: 'denied', describes: 'delete mail permanently'},
  settings: {loosest: 'denied', describes: 'change filters, forwarding or other settings'},
} as const satisfies Record<string, Row>

export type Operation = keyof typeof operations
