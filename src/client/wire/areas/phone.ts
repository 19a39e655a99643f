import * as z from 'zod'
import {call, type RouteSpec} from '../spec.js'

const channelName = z.enum(['slack', 'telegram'])

function pasted(pattern: RegExp, problem: string): z.ZodString {
  return z.string().trim().max(300).regex(pattern, problem)
}

/** What the owner copies from a service's pages. No message repeats the value. */
export const pastedValues = {
  slackBotToken: pasted(/^xoxb-[\w-]+$/, 'a bot token starts with xoxb-'),
  slackAppToken: pasted(/^xapp-[\w-]+$/, 'an app-level token starts with xapp-'),
  slackSigningSecret: pasted(/^[0-9a-f]{32,}$/, 'a signing secret has 32 hexadecimal digits'),
  slackTeam: pasted(/^T[A-Z0-9]{2,}$/, 'a workspace id starts with T, such as T012AB3CD'),
  slackUser: pasted(/^[UW][A-Z0-9]{2,}$/, 'a member id starts with U or W, such as U012AB3CD'),
  telegramToken: pasted(/^\d+:[\w-]{20,}$/, 'a bot token is a number, a colon and about 35 more characters'),
}

/** A stand-in on loopback. */
const url = z.string().optional()

const credentials = z.discriminatedUnion('channel', [
  z.strictObject({
    channel: z.literal('slack'),
    botToken: pastedValues.slackBotToken,
    appToken: pastedValues.slackAppToken,
    url,
  }),
  z.strictObject({channel: z.literal('telegram'), botToken: pastedValues.telegramToken, url}),
])

export type ChannelName = z.infer<typeof channelName>
export type Credentials = z.infer<typeof credentials>

/** One connected channel. */
export interface ChannelStatus {
  channel: ChannelName | 'relay'
  owner: string
  /** False while it starts, and with a `problem` while it fails. The relay has no connection that could fail. */
  working: boolean
  problem?: {message: string; hint: string}
  /** Whether the test card was tapped since the daemon started. */
  confirmed: boolean
}

export const api = {
  'GET /approvals/{id}/slack': {
    summary: "Get a pending approval's card, to post unchanged with your own Slack app. Needs the relay.",
    input: z.strictObject({id: z.string().max(100), account: z.string().optional()}),
    output: z.object({
      text: z.string(),
      blocks: z.array(z.unknown()),
      unfurl_links: z.literal(false),
      unfurl_media: z.literal(false),
    }),
  },
  'POST /approvals/slack': {
    summary: "Forward the owner's click on such a card, exactly as Slack sent it.",
    input: z.strictObject({
      body: z.string().describe('The raw request body, still form-encoded.'),
      timestamp: z.union([z.string(), z.int()]).describe('The X-Slack-Request-Timestamp header.'),
      signature: z.string().max(200).describe('The X-Slack-Signature header.'),
      account: z.string().optional(),
    }),
    output: z.object({approval_id: z.string(), status: z.string()}),
  },
} as const satisfies Record<string, RouteSpec>

export const admin = {
  'phone.status': call<ChannelStatus[]>()(z.object({}), {quiet: true}),
  /** Tries the tokens, and keeps nothing. */
  'phone.identify': call<{bot: string}>()(z.strictObject({credentials})),
  /** Answers once someone has sent the code to the bot. */
  'phone.pair': call<{owner: string; direct: boolean}>()(
    z.strictObject({credentials, code: z.string().regex(/^[A-Z0-9]{5}-[A-Z0-9]{5}$/)}),
  ),
  'phone.relay': call<null>()(
    z.strictObject({
      signingSecret: pastedValues.slackSigningSecret,
      team: pastedValues.slackTeam,
      owner: pastedValues.slackUser,
    }),
  ),
  'phone.disconnect': call<{was_connected: boolean}>()(
    z.strictObject({channel: z.enum([...channelName.options, 'relay'])}),
  ),
}
