// Runs one of the repository's TypeScript programs, which Node 20 cannot do by itself: node scripts/run.js FILE [ARG…]
import {fileURLToPath, pathToFileURL} from 'node:url'
import {build} from 'esbuild'

const [entry] = process.argv.splice(2, 1)
const outfile = fileURLToPath(new URL(`../.cache/${entry.replaceAll('/', '-')}.js`, import.meta.url))
await build({entryPoints: [entry], outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external'})
await import(pathToFileURL(outfile))
