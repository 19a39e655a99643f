import {pathToFileURL} from 'node:url'
import {packagePath} from '../common/package.js'

/** Where an editor finds the schema with which it completes and checks a policy file. */
export function schemaUrl(): string {
  return pathToFileURL(packagePath('policy.schema.json')).href
}

/** The file that setup writes. It compiles to the defaults, with an entry for the first account. */
export function starterPolicy(email: string): string {
  return `// What your agent may do. A setting that is left out keeps its default.
// Nothing here takes effect until you sign it with \`postmaster codegen\`.
{
  "$schema": ${JSON.stringify(schemaUrl())},
  "version": 1,
  "accounts": {
    // An account can have its own "tiers", and a "send_as" list of the aliases that the agent may write from.
    ${JSON.stringify(email.toLowerCase())}: {}
  },
  "tiers": {
    // "permitted" needs no approval, "proof" needs yours each time, and "denied" is refused.
    "archive": "proof",
    "label": "proof",
    "mark_read": "proof",
    // These can only be "proof" or "denied". \`postmaster whitelist add\` lets sends to some people skip approval.
    "send": "proof",
    "forward": "proof",
    "trash": "proof",
    "unsubscribe": "proof"
  },
  "scrub": {
    // The agent never sees mail from these, nor Google's account mail. Like "bank.example" or "ann@example.com".
    "blocked_senders": [],
    // "safe" cuts a link that could carry a token down to its host. "none" shows no link at all.
    "links": "safe"
  },
  "triage": {
    // Mail that is verified to come from these is marked important.
    "vips": []
  }
}
`
}
