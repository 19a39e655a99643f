import type {Threading} from './headers.js'
import type {SearchText} from './search.js'
import type {MailSource} from './source.js'
import {compare, type Position, Timeline} from './timeline.js'

export interface Message extends Position {
  threadId: string
  labelIds: readonly string[]
  historyId: number
  source: MailSource
  searchText?: SearchText
}

/** A mailbox's messages by id, by date and by thread. */
export class Messages {
  private readonly byId = new Map<string, Message>()
  private readonly timeline = new Timeline<Message>()
  private readonly threads = new Map<string, Message[]>()
  /** Message-IDs, also those only referred to, so that a reply may come before the mail that it answers. */
  private readonly threadByReference = new Map<string, string>()

  get size(): number {
    return this.byId.size
  }

  get threadCount(): number {
    return this.threads.size
  }

  find(id: string): Message | undefined {
    return this.byId.get(id)
  }

  /** Oldest first. */
  thread(threadId: string): Message[] {
    return this.threads.get(threadId)?.toSorted(compare) ?? []
  }

  threadReferredTo(threading: Threading): string | undefined {
    return referencesOf(threading)
      .map((reference) => this.threadByReference.get(reference))
      .find(Boolean)
  }

  newestFirst(before?: Position): Iterable<Message> {
    return this.timeline.newestFirst(before)
  }

  add(message: Message): void {
    const {id, threadId, source} = message
    this.byId.set(id, message)
    this.timeline.add(message)
    const members = this.threads.get(threadId)
    if (members) members.push(message)
    else this.threads.set(threadId, [message])
    for (const reference of referencesOf(source.threading)) {
      if (!this.threadByReference.has(reference)) this.threadByReference.set(reference, threadId)
    }
  }

  remove(message: Message): void {
    this.byId.delete(message.id)
    this.timeline.remove(message)
    const others = this.thread(message.threadId).filter((member) => member !== message)
    if (others.length > 0) this.threads.set(message.threadId, others)
    else this.threads.delete(message.threadId)
  }
}

function referencesOf({messageId, inReplyTo, references}: Threading): string[] {
  return [inReplyTo, ...references, messageId].filter(Boolean)
}
