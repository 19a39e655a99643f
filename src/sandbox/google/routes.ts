import {GoogleError, notFound} from './errors.js'
import {type GmailMethod, gmailMethods, unitsOf} from './gmail.js'
import type {Reply, Request} from './http.js'
import type {Mailbox} from './mailbox.js'
import type {OAuth} from './oauth.js'
import type {PubSub} from './pubsub.js'
import {formatOf} from './render.js'

const oauthMethods = {
  'GET /o/oauth2/v2/auth': 'authorize',
  'POST /token': 'token',
  'POST /revoke': 'revoke',
} as const

const pubsubMethods = {
  'PUT topics': 'createTopic',
  'GET topics': 'getTopic',
  'GET topics:getIamPolicy': 'getIamPolicy',
  'POST topics:setIamPolicy': 'setIamPolicy',
  'PUT subscriptions': 'createSubscription',
  'GET subscriptions': 'getSubscription',
  'POST subscriptions:pull': 'pull',
  'POST subscriptions:acknowledge': 'acknowledge',
} as const

const gmailRoutes = Object.entries(gmailMethods).map(([name, method]) => ({
  name: name as keyof typeof gmailMethods,
  method: method as GmailMethod,
  pattern: new RegExp(`^${method.route.replaceAll('*', '([^/]+)')}$`),
}))

export type MethodName =
  | keyof typeof gmailMethods
  | (typeof oauthMethods)[keyof typeof oauthMethods]
  | `pubsub.${(typeof pubsubMethods)[keyof typeof pubsubMethods]}`

export interface Call {
  method: MethodName
  account?: string
  /** The message, thread, draft or label in the path, or the Pub/Sub resource. */
  id?: string
  format?: string
  q?: string
  units: number
  /** Set once the call is answered. */
  status?: number
}

export interface Route {
  call: Call
  isOAuth?: boolean
  /** Checks the caller's token, and returns what then carries the call out. */
  admit(): () => Reply | Promise<Reply>
}

export function findRoute(request: Request, oauth: OAuth, pubsub: PubSub): Route {
  const route = gmailRoute(request, oauth) ?? oauthRoute(request, oauth) ?? pubsubRoute(request, oauth, pubsub)
  if (!route) throw notFound(`The stand-in has no method at ${request.verb} ${request.path}`)
  return route
}

function gmailRoute(request: Request, oauth: OAuth): Route | undefined {
  const [, user = '', path] = /^(?:\/upload)?\/gmail\/v1\/users\/([^/]+)\/(.+)$/.exec(request.path) ?? []
  const line = `${request.verb} ${path}`
  const route = gmailRoutes.find(({pattern}) => pattern.test(line))
  if (!route) return undefined
  const {name, method, pattern} = route
  const [, id, subId = ''] = pattern.exec(line) ?? []
  const {query} = request
  const format = Array.isArray(method.units) ? formatOf(query) : undefined
  const call: Call = {method: name, id, format, q: query.get('q') ?? undefined, units: unitsOf(method, query)}
  const admit = (): (() => Promise<Reply>) => {
    const mailbox = checkUser(user, oauth.authenticate(request, method.access))
    call.account = mailbox.email
    return async () => {
      const json = await method.run({...request, mailbox, id: id ?? '', subId})
      return {status: json === undefined ? 204 : 200, json}
    }
  }
  return {call, admit}
}

function oauthRoute(request: Request, oauth: OAuth): Route | undefined {
  const method = lookUp(oauthMethods, `${request.verb} ${request.path}`)
  return method && {call: {method, units: 0}, isOAuth: true, admit: () => () => oauth[method](request)}
}

function pubsubRoute(request: Request, oauth: OAuth, pubsub: PubSub): Route | undefined {
  const [, id = '', kind, verb = ''] = /^\/v1\/(projects\/[^/]+\/(\w+)\/[^/:]+)(:\w+)?$/.exec(request.path) ?? []
  const method = lookUp(pubsubMethods, `${request.verb} ${kind}${verb}`)
  if (!method) return undefined
  const admit = (): (() => Promise<Reply>) => {
    oauth.authenticate(request, 'pubsub')
    return async () => ({status: 200, json: await pubsub[method](id, request)})
  }
  return {call: {method: `pubsub.${method}`, id, units: 0}, admit}
}

function checkUser(user: string, mailbox: Mailbox): Mailbox {
  if (user === 'me' || user.replace('%40', '@').toLowerCase() === mailbox.email) return mailbox
  throw new GoogleError(403, 'forbidden', `Delegation denied for ${mailbox.email}`)
}

function lookUp<T>(table: Record<string, T>, key: string): T | undefined {
  return table[key]
}
