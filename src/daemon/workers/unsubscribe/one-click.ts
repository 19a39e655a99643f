// The one request that Postmaster makes to an address that a sender chose (RFC 8058). The URL holds a token:
// it goes into no error, log or answer.
import {type Agent, request} from 'node:https'
import {parse} from 'tldts'
import {Refusal} from '../../../common/refusal.js'

const BODY = 'List-Unsubscribe=One-Click'
const TIMEOUT_MS = 15_000
const BY_HAND = 'Unsubscribe from the mail itself, in Gmail.'

/** The URL, if it is HTTPS to a host name, on the usual port, and without a password. */
export function oneClickTarget(text: string | undefined): URL | undefined {
  const url = text && URL.canParse(text) ? new URL(text) : undefined
  if (url?.protocol !== 'https:' || url.port || url.username || url.password) return undefined
  const {isIp, domain, publicSuffix} = parse(url.hostname)
  const local = /^(localhost|local|internal|lan|home|corp|arpa|home\.arpa|onion)$/.test(publicSuffix ?? '')
  return !isIp && domain && !local ? url : undefined
}

/** Checks the address that a name resolves to as it connects, so a name cannot lead to this machine or its network. */
async function publicOnlyAgent(): Promise<Agent> {
  const {RequestFilteringHttpsAgent} = await import('request-filtering-agent')
  return new RequestFilteringHttpsAgent()
}

/** One POST with no cookies. A redirect is not followed, and the answer's body is not read. */
export async function postOneClick(url: URL, agent?: Agent): Promise<void> {
  const status = await post(url, agent ?? (await publicOnlyAgent())).catch(() => undefined)
  if (status && status >= 200 && status < 300) return
  const cause = status ? `answered ${status}` : 'could not be reached at a public address'
  throw new Refusal('SERVICE_FAILED', `the sender's unsubscribe service ${cause}`, BY_HAND)
}

function post(url: URL, agent: Agent): Promise<number | undefined> {
  const headers = {'content-type': 'application/x-www-form-urlencoded', 'content-length': BODY.length}
  return new Promise((resolve, reject) => {
    request(url, {method: 'POST', agent, headers, signal: AbortSignal.timeout(TIMEOUT_MS)}, (response) => {
      resolve(response.statusCode)
      response.destroy()
    })
      .on('error', reject)
      .end(BODY)
  })
}
