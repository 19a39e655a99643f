// Reads gmail-proxy's two files. Both hold secrets, so an error names a place and never repeats a value.
import {homedir} from 'node:os'
import {dirname, resolve} from 'node:path'
import {parse, TomlError} from 'smol-toml'
import * as z from 'zod'
import {Refusal} from '../../common/refusal.js'
import {compilePattern} from '../../mail/secrets/patterns.js'

const text = z.string().trim().min(1, 'is empty')
const optionalText = z.string().trim().optional()
const list = <T extends z.ZodType>(item: T): z.ZodOptional<z.ZodArray<T>> => z.array(item).max(2000).optional()

const pattern = z
  .string()
  .min(1)
  .max(500)
  .transform((source) => source.replaceAll('\n', '\\n').replaceAll('\r', '\\r').replaceAll('\t', '\\t'))
  .refine((source) => !/\p{Cc}/u.test(source), 'has a control character; in double quotes, \\b is written \\\\b')
  .refine(isRe2, 'is not an RE2 pattern; rewrite it without (?x), (?u), \\u, lookaround or backreferences')

const configSchema = z.object({
  auth: z.object({client_id: text, client_secret: text, secrets_file: text.default('secrets.toml')}),
  gmail: z.object({
    account: text.toLowerCase().pipe(z.email()),
    pubsub_topic: optionalText,
    pubsub_subscription: optionalText,
    watch_labels: list(text),
  }),
  scrub: z
    .object({
      blocked_label: text.optional(),
      strip_links: z.boolean().optional(),
      otp_patterns: list(pattern),
      blocked_sender_patterns: list(pattern),
      url_strip_patterns: list(pattern),
      allowed_operators: list(text.toLowerCase()),
    })
    .default({}),
  proxy: z.object({socket_path: optionalText}).default({}),
  openclaw: z.object({hook_url: optionalText}).default({}),
})

const secretsSchema = z.object({refresh_token: text, openclaw_hook_token: optionalText})

export interface ProxyConfig extends z.infer<typeof configSchema> {
  secrets: z.infer<typeof secretsSchema>
  secretsPath: string
  /** Every key of both files, known or not, such as `auth.client_id`. */
  keys: string[]
}

export async function readProxyConfig(path: string, read: (path: string) => Promise<string>): Promise<ProxyConfig> {
  const written = parseToml(await read(path), path)
  const config = checked(configSchema, written, path)
  const secretsPath = resolve(dirname(path), expandHome(config.auth.secrets_file))
  const writtenSecrets = parseToml(await read(secretsPath), secretsPath)
  const secrets = checked(secretsSchema, writtenSecrets, secretsPath)
  return {...config, secrets, secretsPath, keys: [...keysOf(written), ...keysOf(writtenSecrets)]}
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=\/)/, homedir)
}

function parseToml(source: string, path: string): object {
  try {
    return parse(source)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the parser's message quotes the file.
    const [cause] = error.message.replace('Invalid TOML document: ', '').split('\n')
    throw new Refusal(
      'BAD_FILE',
      `${path}, line ${error.line}, column ${error.column}: ${cause}`,
      'Fix that line. Text goes in straight quotes, and a comment starts with #.',
    )
  }
}

function checked<T>(schema: z.ZodType<T>, value: object, path: string): T {
  const parsed = schema.safeParse(value, {error: ({input}) => (input === undefined ? 'is missing' : undefined)})
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  const place = issue?.path.map((key) => (typeof key === 'number' ? `, item ${key + 1}` : `.${String(key)}`)).join('')
  throw new Refusal(
    'BAD_FILE',
    `${path}: ${place?.slice(1)}: ${issue?.message}`,
    "Fix it in gmail-proxy's file. Nothing was changed.",
  )
}

function keysOf(table: object): string[] {
  return Object.entries(table).flatMap(([name, value]) =>
    typeof value === 'object' && !Array.isArray(value) ? Object.keys(value).map((key) => `${name}.${key}`) : [name],
  )
}

function isRe2(source: string): boolean {
  try {
    return Boolean(compilePattern(source))
  } catch {
    return false
  }
}
