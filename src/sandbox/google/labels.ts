import * as z from 'zod'
import {GoogleError, invalid, notFound} from './errors.js'

export const labelFields = z.object({
  name: z.string().optional(),
  labelListVisibility: z.enum(['labelShow', 'labelShowIfUnread', 'labelHide']).optional(),
  messageListVisibility: z.enum(['show', 'hide']).optional(),
  color: z.object({textColor: z.string(), backgroundColor: z.string()}).optional(),
})

type LabelFields = z.infer<typeof labelFields>
export type Label = LabelFields & {id: string; name: string; type: 'system' | 'user'}

const categories = ['PERSONAL', 'SOCIAL', 'PROMOTIONS', 'UPDATES', 'FORUMS'].map((name) => `CATEGORY_${name}`)
const systemIds = ['CHAT', 'SENT', 'INBOX', 'IMPORTANT', 'TRASH', 'DRAFT', 'SPAM', 'STARRED', 'UNREAD', ...categories]
const reservedNames = new Set([...systemIds, 'DRAFTS', 'CHATS'])
const MAX_NAME_LENGTH = 225

export class Labels {
  private byId = new Map<string, Label>()
  private created = 0

  constructor(private readonly onChange: () => void) {
    this.restore({created: 0, user: []})
  }

  all(): Label[] {
    return [...this.byId.values()]
  }

  has(id: string): boolean {
    return this.byId.has(id)
  }

  get(id: string): Label {
    const label = this.byId.get(id)
    if (!label) throw notFound()
    return label
  }

  find(idOrName: string): Label | undefined {
    return this.byId.get(idOrName) ?? this.named(idOrName)
  }

  create({name = '', ...looks}: LabelFields): Label {
    this.checkName(name)
    return this.put({id: `Label_${++this.created}`, name, type: 'user', ...looks})
  }

  patch(id: string, fields: LabelFields): Label {
    const label = this.userLabel(id)
    if (fields.name !== undefined) this.checkName(fields.name, id)
    return this.put({...label, ...fields})
  }

  delete(id: string): void {
    this.byId.delete(this.userLabel(id).id)
  }

  snapshot(): {created: number; user: Label[]} {
    return {created: this.created, user: this.all().filter(({type}) => type === 'user')}
  }

  restore({created, user}: ReturnType<Labels['snapshot']>): void {
    const system = systemIds.map((id): Label => ({id, name: id, type: 'system'}))
    this.byId = new Map([...system, ...user].map((label) => [label.id, label]))
    this.created = created
  }

  private put(label: Label): Label {
    this.byId.set(label.id, label)
    this.onChange()
    return label
  }

  private named(name: string): Label | undefined {
    return this.all().find((label) => label.name.toLowerCase() === name.toLowerCase())
  }

  private userLabel(id: string): Label {
    const label = this.get(id)
    if (label.type === 'system') throw invalid('Invalid request for a system label')
    return label
  }

  private checkName(name: string, ownId?: string): void {
    if (!isLabelName(name)) throw invalid('Invalid label name')
    const holder = this.named(name)
    if (holder && holder.id !== ownId) throw new GoogleError(409, 'aborted', 'Label name exists or conflicts')
  }
}

export function isLabelName(name: string): boolean {
  return name.trim() !== '' && name.length <= MAX_NAME_LENGTH && !reservedNames.has(name.toUpperCase())
}

export function isSystemLabel(idOrName: string): boolean {
  return systemIds.includes(idOrName)
}
