// All that a worker is given: one scrubbed mail, and its attachments' scrubbed text.
import type * as z from 'zod'
import {isRefusal, type Refusal} from '../../common/refusal.js'
import {dayOf} from '../../mail/extract/dates.js'
import type {Grounding} from '../../mail/extract/grounding.js'
import type {AttachmentInfo, ScrubbedMail} from '../../mail/types.js'
import {decide} from '../../policy/decide.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import type {AttachmentText} from '../mailbox/attachments.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {modelOf} from '../model/model.js'

const MAX_ATTACHMENTS = 5
const MAX_MODEL_TEXT = 12_000

/** A worker that finds no quota soon gives way to the next job, and tries again later. */
export function inBackground(): Urgency {
  return urgency('background', 15_000)
}

export class Task {
  /** Why the model could not be asked. What was found without it is kept, and the job runs again. */
  postponed?: Refusal

  constructor(
    private readonly daemon: Daemon,
    readonly account: Account,
    readonly visible: VisibleMail,
  ) {}

  get mail(): ScrubbedMail {
    return this.visible.mail
  }

  get text(): string {
    return `${this.mail.subject}\n${this.mail.body}`
  }

  /** The readable attachments whose type or file name matches. None, where the policy keeps them from the agent. */
  async attachments(kind: RegExp): Promise<AttachmentText[]> {
    if (decide(this.daemon.seals.policy, this.account, 'attachment_text').tier === 'denied') return []
    const matches = ({mime_type, filename}: AttachmentInfo): boolean => kind.test(mime_type) || kind.test(filename)
    const texts: AttachmentText[] = []
    for (const {part} of this.mail.attachments.filter(matches).slice(0, MAX_ATTACHMENTS)) {
      try {
        texts.push(await this.account.attachments.text(this.visible, part, inBackground()))
      } catch (error) {
        if (!isRefusal(error, 'UNREADABLE')) throw error
      }
    }
    return texts
  }

  /** One isolated model call, if a model is connected. Only what `mail` bears out may be kept of the answer. */
  async ask<T>(instructions: string, schema: z.ZodType<T>): Promise<{answer: T; mail: Grounding} | undefined> {
    const model = modelOf(this.daemon)
    if (!model.connected) return undefined
    const text = [this.text.slice(0, MAX_MODEL_TEXT), ...(await this.documents())].join('\n\n')
    // The mail, or one that it quotes, may have been hidden while its attachments were read.
    await this.account.sync.fresh()
    if (!this.account.mailbox.isCurrent(this.visible)) return undefined
    const dated = `${instructions} The mail came on ${dayOf(this.visible.date)}.`
    const answer = await model.ask({instructions: dated, text, schema}).catch((error) => {
      if (!isRefusal(error)) throw error
      this.postponed = error
      return undefined
    })
    const {Grounding} = await import('../../mail/extract/grounding.js')
    return answer === undefined ? undefined : {answer, mail: new Grounding(text, this.visible.date)}
  }

  async documents(): Promise<string[]> {
    return (await this.attachments(/pdf$|wordprocessingml|\.docx$|^text\/(plain|html)$|rfc822/i)).map(({text}) => text)
  }
}
