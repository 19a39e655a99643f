// What Postmaster reads of Slack's payloads, whether they come by Socket Mode or by relay.
import * as z from 'zod'
import type {Click, Said} from '../transport.js'
import {typedText} from './blocks.js'

export const blockActions = z.looseObject({
  type: z.literal('block_actions'),
  user: z.object({id: z.string(), team_id: z.string().optional()}),
  team: z.object({id: z.string()}).nullish(),
  container: z.object({
    type: z.string(),
    channel_id: z.string(),
    message_ts: z.string(),
    is_ephemeral: z.boolean().optional(),
  }),
  actions: z.tuple([z.object({type: z.literal('button'), value: z.string()})]),
  message: z.record(z.string(), z.unknown()).optional(),
})

export type BlockActions = z.infer<typeof blockActions>

/** A message that a person typed. One that an app posted in their name carries the app's ids. */
const typedMessage = z.object({
  team_id: z.string(),
  event: z.object({
    type: z.literal('message'),
    subtype: z.enum(['thread_broadcast', 'file_share']).optional(),
    bot_id: z.null().optional(),
    app_id: z.null().optional(),
    user: z.string(),
    user_team: z.string().optional(),
    channel: z.string(),
    channel_type: z.string().optional(),
    ts: z.string(),
    thread_ts: z.string().optional(),
    text: z.string().default(''),
  }),
})

/** A shared channel has members from other workspaces. */
function teamOf(chatTeam: string = '', userTeam: string = chatTeam): string {
  return userTeam === chatTeam ? chatTeam : ''
}

export function clickOf({user, team, container, actions}: BlockActions): Omit<Click, 'answer'> {
  return {
    kind: 'click',
    user: user.id,
    team: teamOf(team?.id, user.team_id),
    chat: container.channel_id,
    message: container.message_ts,
    token: actions[0].value,
  }
}

export function saidOf(payload: unknown): Said | undefined {
  const {data} = typedMessage.safeParse(payload)
  if (!data) return undefined
  const {event} = data
  return {
    kind: 'said',
    user: event.user,
    team: teamOf(data.team_id, event.user_team),
    chat: event.channel,
    message: event.ts,
    parent: event.thread_ts,
    text: typedText(event.text),
    direct: event.channel_type === 'im',
  }
}
