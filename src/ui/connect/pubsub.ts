import type {AdminClient} from '../../client/admin.js'
import {type PubSubSettings, type PushSettings, pubSubSettings} from '../../client/wire/areas/live.js'
import {printable} from '../../common/printable.js'
import {Refusal} from '../../common/refusal.js'
import {ask, confirm} from '../ask.js'
import {pickAccount} from '../wizard/accounts.js'
import {done, line, say} from '../wizard/say.js'
import {signIn} from '../wizard/sign-in.js'

export interface PubSubChoices {
  account?: string
  mode?: 'pull' | 'push'
  project?: string
  name?: string
  url?: string
  port?: number
  endpoint?: string
  keysUrl?: string
}

const DEFAULT_PORT = 8788

function askMode(): Promise<'pull' | 'push'> {
  return ask({
    type: 'select',
    message: 'How should notifications arrive?',
    choices: [
      {title: 'Pull', value: 'pull', description: 'opens no port; Postmaster sets it up'},
      {title: 'Push', value: 'push', description: 'through Tailscale Funnel; needs no further Google permission'},
    ],
  })
}

function problemWith(field: 'project' | 'name', text: string): string | undefined {
  const issue = pubSubSettings.shape[field].safeParse(text).error?.issues[0]
  return issue && `that ${issue.message}`
}

/** Both go into commands that the owner pastes into a shell. */
async function topicOf({project, name = 'postmaster'}: PubSubChoices): Promise<{project: string; name: string}> {
  if (!project)
    say(
      'The topic has to be in the Google Cloud project of your OAuth client. Its id is `project_id` in the client file.',
    )
  const validate = (text: string): string | true => problemWith('project', text) ?? true
  const topic = {
    project: (project ?? (await ask<string>({type: 'text', message: 'Project id', validate}))).trim(),
    name,
  }
  for (const field of ['project', 'name'] as const) {
    const problem = problemWith(field, topic[field])
    if (problem) throw new Refusal('BAD_REQUEST', `--${field}: ${problem}`, 'Correct it, and run the command again.')
  }
  return topic
}

function pushCommands({project, name}: PubSubSettings, {url, port, service_account}: PushSettings): string[] {
  return [
    'gcloud services enable pubsub.googleapis.com',
    `gcloud pubsub topics create ${name}`,
    `gcloud pubsub topics add-iam-policy-binding ${name} --member=serviceAccount:gmail-api-push@system.gserviceaccount.com --role=roles/pubsub.publisher`,
    `gcloud iam service-accounts create ${service_account.split('@')[0]}`,
    `gcloud pubsub subscriptions create ${name} --topic=${name} --expiration-period=never --push-endpoint=${url} --push-auth-service-account=${service_account} --push-auth-token-audience=${url}`,
  ]
    .map((command) => `${command} --project=${project}`)
    .concat(`tailscale funnel --bg ${port}`)
}

async function preparePush(topic: PubSubSettings, given: PubSubChoices): Promise<PushSettings> {
  const hint = 'Write it like https://my-machine.my-tailnet.ts.net/, as `tailscale funnel status` shows it.'
  const isAddress = (text: string): boolean => /^https:\/\/[\w.:/-]+$/.test(text.trim())
  const question = {message: "This machine's Funnel address", validate: (text: string) => isAddress(text) || hint}
  const url = (given.url ?? (await ask<string>({type: 'text', ...question}))).trim()
  if (!isAddress(url)) throw new Refusal('BAD_REQUEST', '--url is not a plain HTTPS address', hint)
  // A project that belongs to a domain is `domain:id`, and its service accounts are at `id.domain`.
  const host = topic.project.split(':').reverse().join('.')
  const service_account = `postmaster-push@${host}.iam.gserviceaccount.com`
  const push = {url, port: given.port ?? DEFAULT_PORT, service_account, keys_url: given.keysUrl}
  say('Run these in another terminal. One that says that something already exists does no harm.')
  line(`\n${printable(pushCommands(topic, push).join('\n'))}\n`)
  if (await confirm('Have they all run?', true)) return push
  throw new Refusal('CANCELLED', 'cancelled', 'Run the command again when you are ready.')
}

async function preparePull(admin: AdminClient, email: string, project: string): Promise<void> {
  say(
    `The Pub/Sub API has to be enabled: https://console.cloud.google.com/apis/library/pubsub.googleapis.com?project=${project}`,
  )
  const status = (await admin.call('pubsub.status', {})).find(({account}) => account === email)
  if (!status || status.has_scope) return
  say("Pull needs one more permission, which covers Pub/Sub in all of this account's Cloud projects.")
  await signIn(admin, {account: email, access: status.access, extraScopes: ['pubsub']})
}

export async function connectPubsub(admin: AdminClient, given: PubSubChoices = {}): Promise<void> {
  const {email} = await pickAccount(admin, given.account)
  say('Postmaster already finds new mail within seconds. With Pub/Sub, Gmail tells it at once.')
  const mode = given.mode ?? (await askMode())
  const topic = await topicOf(given)
  const push = mode === 'push' ? await preparePush(topic, given) : undefined
  if (!push) await preparePull(admin, email, topic.project)
  say('Asking Gmail for a notification, and waiting up to a minute for it…')
  await admin.call('pubsub.set', {account: email, ...topic, push, endpoint: given.endpoint})
  done(`A notification for ${email} arrived by ${mode}. Postmaster renews the watch daily.`)
}

export async function disconnectPubsub(admin: AdminClient, account?: string): Promise<void> {
  const {email} = await pickAccount(admin, account)
  const settings = (await admin.call('pubsub.status', {})).find((status) => status.account === email)?.settings
  if (!settings) return done(`${email} is not connected to Pub/Sub.`)
  await admin.call('pubsub.clear', {account: email})
  done(`Disconnected ${email} from Pub/Sub. Polling finds its mail now.`)
  say(`The topic and subscription remain in the project ${settings.project}.`)
  if (settings.push) say('`tailscale funnel status` shows the tunnel, which you can now turn off.')
}
