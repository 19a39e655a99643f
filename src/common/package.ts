import {createRequire} from 'node:module'
import {dirname, join} from 'node:path'

/** A file that ships with Postmaster, found alike from the source and from the bundle. */
export function packagePath(...segments: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('#package')), ...segments)
}
