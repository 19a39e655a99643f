// The owner's socket. The agent may well reach it, so only a signature by the owner key counts.
import type {FastifyInstance, FastifyRequest} from 'fastify'
import {adminCalls} from '../../client/wire/index.js'
import {type Challenge, signedPart} from '../../client/wire/signing.js'
import type {CallSpec} from '../../client/wire/spec.js'
import {Refusal} from '../../common/refusal.js'
import {isSignedBy} from '../../vault/keys.js'
import {wrongPassphrase} from '../../vault/vault.js'
import {recordOutcome} from '../audit/outcome.js'
import type {AdminHandlers, AdminRequest, Daemon} from '../context.js'
import {createServer, parseBody, parseInput, sendRefusal, signalFor} from '../http.js'
import {toRefusal} from '../log.js'
import {Nonces} from './nonces.js'

type Handler = (input: unknown, request: AdminRequest) => unknown

const MAX_BODY_BYTES = 8 * 1024 * 1024

function authenticate(daemon: Daemon, nonces: Nonces, name: string, {headers, body}: FastifyRequest): void {
  const nonce = String(headers['postmaster-nonce'])
  const signed = signedPart(nonce, name, String(body ?? ''))
  const signature = String(headers['postmaster-signature'])
  if (!isSignedBy(daemon.vault.contents.owner.publicKey, 'admin request', signed, signature)) throw wrongPassphrase()
  if (!nonces.spend(nonce))
    throw new Refusal('BAD_PROOF', 'this signed request was used before, or is too old', 'Run the command again.')
}

export function createAdminServer(daemon: Daemon, handlers: AdminHandlers, stopping: AbortSignal): FastifyInstance {
  const app = createServer()
  const nonces = new Nonces()
  app.get('/challenge', (): Challenge => {
    return {salt: daemon.vault.contents.owner.salt, nonce: nonces.issue(), mode: daemon.vault.header.mode}
  })

  for (const [name, handler] of Object.entries(handlers) as [string, Handler][]) {
    const spec = (adminCalls as Record<string, CallSpec>)[name] as CallSpec
    app.post(`/call/${name}`, {bodyLimit: MAX_BODY_BYTES}, async (http, reply) => {
      const startedAt = performance.now()
      const entry = {actor: 'unknown', action: name}
      try {
        authenticate(daemon, nonces, name, http)
        entry.actor = 'owner'
        const request = {
          note: (details: object) => void Object.assign(entry, details),
          signal: signalFor(reply, stopping),
        }
        const result = await handler(parseInput(spec.input, parseBody(http.body)), request)
        if (!spec.quiet) recordOutcome(daemon, entry, startedAt)
        return reply.send({result})
      } catch (error) {
        const refusal = toRefusal(error, daemon.log)
        if (!daemon.audit.isFull) recordOutcome(daemon, entry, startedAt, refusal)
        return sendRefusal(reply, refusal)
      }
    })
  }
  return app
}
