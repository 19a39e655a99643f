export type Tier = 'permitted' | 'proof' | 'denied'

export interface Row {
  /** The loosest tier that any policy can give. */
  loosest: Tier
  describes: string
  /** Whether it changes the mailbox, which a read-only account rules out. */
  writes?: true
  /** An operation that this one would be a way around. Denying that one denies this one. */
  needs?: 'read' | 'send'
}

/** Every operation. The default tiers are in policy.config.json; a row whose loosest tier is `denied` has no code. */
export const operations = {
  search: {loosest: 'permitted', describes: 'search mail', needs: 'read'},
  read: {loosest: 'permitted', describes: 'read scrubbed mail'},
  attachment_text: {loosest: 'permitted', describes: 'read the text of attachments', needs: 'read'},
  list_labels: {loosest: 'permitted', describes: 'list labels'},
  brief: {loosest: 'permitted', describes: 'read the brief', needs: 'read'},
  records: {loosest: 'permitted', describes: "read the workers' records", needs: 'read'},
  draft: {loosest: 'permitted', describes: 'write, revise and discard its own drafts', writes: true},
  archive: {loosest: 'permitted', describes: 'archive mail', writes: true},
  label: {loosest: 'permitted', describes: 'add and remove labels', writes: true},
  mark_read: {loosest: 'permitted', describes: 'mark mail as read', writes: true},
  send: {loosest: 'proof', describes: 'send mail', writes: true},
  forward: {loosest: 'proof', describes: 'forward or quote mail', writes: true, needs: 'send'},
  trash: {loosest: 'proof', describes: 'move mail to the trash', writes: true},
  unsubscribe: {loosest: 'proof', describes: 'unsubscribe from senders', writes: true},
  delete: {loosest: 'denied', describes: 'delete mail permanently'},
  settings: {loosest: 'denied', describes: 'change filters, forwarding or other settings'},
} as const satisfies Record<string, Row>

export type Operation = keyof typeof operations

/** From the loosest to the tightest. */
export const tierOrder: Tier[] = ['permitted', 'proof', 'denied']

export function findOperation(name: string): Row | undefined {
  return Object.hasOwn(operations, name) ? operations[name as Operation] : undefined
}
