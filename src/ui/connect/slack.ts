import type {AdminClient} from '../../client/admin.js'
import {pastedValues} from '../../client/wire/areas/phone.js'
import {Refusal} from '../../common/refusal.js'
import {confirm} from '../ask.js'
import {done, line, numbered, say, warn} from '../wizard/say.js'
import {refuseIfAgentHas} from './agent-config.js'
import {askPasted, type PhoneOptions, pairChannel} from './phone.js'

/** It can write, and read only its direct messages and the private channels that it is invited to. */
const MANIFEST = {
  display_information: {name: 'Postmaster', description: 'Approve what your agent does with your mail.'},
  features: {
    bot_user: {display_name: 'Postmaster'},
    app_home: {messages_tab_enabled: true, messages_tab_read_only_enabled: false},
  },
  oauth_config: {scopes: {bot: ['chat:write', 'im:history', 'groups:history']}},
  settings: {
    socket_mode_enabled: true,
    interactivity: {is_enabled: true},
    event_subscriptions: {bot_events: ['message.im', 'message.groups']},
  },
}

function showManifest(): void {
  const sections = Object.entries(MANIFEST).map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`)
  line(`\n{\n${sections.join(',\n')}\n}\n`)
}

export async function connectSlack(admin: AdminClient, {url, agentConfig}: PhoneOptions = {}): Promise<void> {
  say('Postmaster needs a Slack app of its own, which the agent does not use. This is its manifest:')
  showManifest()
  numbered([
    'Open https://api.slack.com/apps and choose Create New App, then From a manifest. Paste the manifest.',
    'Under Basic Information, App-Level Tokens, generate a token with the scope `connections:write`.',
    'Under Install App, install it to your workspace. That shows the Bot User OAuth Token.',
  ])
  const secret = {what: 'token', next: 'Make a new Slack app for Postmaster alone.'}
  const appToken = await askPasted('App-level token (xapp-…)', pastedValues.slackAppToken)
  refuseIfAgentHas(appToken, secret, agentConfig)
  const botToken = await askPasted('Bot token (xoxb-…)', pastedValues.slackBotToken)
  refuseIfAgentHas(botToken, secret, agentConfig)
  await pairChannel(admin, {channel: 'slack', botToken, appToken, url}, (bot, code) => {
    say(`In Slack, open the app @${bot} and send it this code in its Messages tab: \`${code}\``)
  })
}

/** The ids are typed, not learned from a code: here every message passes through the agent. */
export async function connectSlackRelay(admin: AdminClient, {agentConfig}: PhoneOptions = {}): Promise<void> {
  say("With the relay, the agent's own Slack app posts the cards and forwards your clicks.")
  warn(
    "An agent that knows that app's signing secret can approve anything. `postmaster connect slack` has no such risk.",
  )
  if (!(await confirm('Is the signing secret out of reach of the agent and its Slack server?'))) {
    throw new Refusal('CANCELLED', 'the relay was not turned on', 'Run `postmaster connect slack` instead.')
  }
  const signingSecret = await askPasted('Signing secret (under Basic Information)', pastedValues.slackSigningSecret)
  const next = 'Regenerate it in Slack and keep the new one from the agent, or run `postmaster connect slack` instead.'
  refuseIfAgentHas(signingSecret, {what: 'signing secret', next}, agentConfig)
  const team = await askPasted("Workspace id (T…, in the web app's address)", pastedValues.slackTeam, 'text')
  const owner = await askPasted('Your member id (your profile, Copy member ID)', pastedValues.slackUser, 'text')
  await admin.call('phone.relay', {signingSecret, team, owner})
  done(
    'The relay is on. The agent posts what `GET /approvals/ID/slack` gives, and forwards the click to `POST /approvals/slack`.',
  )
}
