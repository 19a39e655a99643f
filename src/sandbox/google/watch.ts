import * as z from 'zod'
import {DAY_MS} from '../../common/time.js'
import {type Change, touchesLabel} from './history.js'
import type {PubSub} from './pubsub.js'

const WATCH_LIFE_MS = 7 * DAY_MS

export const watchBody = z.object({
  topicName: z.string().regex(/^projects\/[^/]+\/topics\/[^/]+$/),
  labelIds: z.array(z.string()).default([]),
  labelFilterBehavior: z.enum(['include', 'exclude', 'INCLUDE', 'EXCLUDE']).default('include'),
})

/** A mailbox's push notifications. */
export class Watch {
  /** How often each notification is published: 0 drops it, 2 repeats it. */
  copies: () => number = () => 1
  active?: z.infer<typeof watchBody> & {expiration: number}
  private lastAt = 0

  constructor(
    private readonly emailAddress: string,
    private readonly pubsub: PubSub,
    private readonly rateLimited: boolean,
  ) {}

  start(request: z.infer<typeof watchBody>, historyId: number): {historyId: string; expiration: string} {
    this.pubsub.checkGmailMayPublish(request.topicName)
    this.active = {...request, expiration: Date.now() + WATCH_LIFE_MS}
    this.notify(historyId)
    return {historyId: String(historyId), expiration: String(this.active.expiration)}
  }

  stop(): void {
    this.active = undefined
  }

  changed(change: Change, historyId: number): void {
    if (!this.active) return
    const {labelIds, labelFilterBehavior} = this.active
    const listed = labelIds.some((labelId) => touchesLabel(change, labelId))
    if (labelIds.length === 0 || listed === (labelFilterBehavior.toLowerCase() === 'include')) this.notify(historyId)
  }

  notify(historyId: number): void {
    const now = Date.now()
    if (!this.active || this.active.expiration <= now || (this.rateLimited && now - this.lastAt < 1000)) return
    this.lastAt = now
    for (let left = this.copies(); left > 0; left--) {
      this.pubsub.publish(this.active.topicName, {emailAddress: this.emailAddress, historyId: String(historyId)})
    }
  }
}
