// Build step: turns the repository's policy into a typed module of defaults and a JSON Schema for editors.
import {readFileSync, writeFileSync} from 'node:fs'
import {policySchema} from '../src/policy/schema.js'
import {editorSchema} from './editor-schema.js'

const defaults = policySchema.parse(JSON.parse(readFileSync('policy.config.json', 'utf8')))
writeFileSync(
  'src/policy/defaults.generated.ts',
  `// Generated from policy.config.json.
import type {Policy} from './schema.js'

export const defaultPolicy: Policy = ${JSON.stringify(defaults, null, 2)}
`,
)
writeFileSync('policy.schema.json', `${JSON.stringify(editorSchema(defaults), null, 2)}\n`)
