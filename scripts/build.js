// Compiles the default policy, bundles the source into dist/ and writes oclif's manifest.
import {readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {Plugin, settings} from '@oclif/core'
import {build} from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const shared = {absWorkingDir: root, bundle: true, format: 'esm', platform: 'node', target: 'node20'}

/** Loading these file by file is most of a start's time and memory. Every other package is loaded as it was installed. */
const startUpPackages =
  /^(@oclif\/core|@googleapis\/gmail|@modelcontextprotocol\/server|@zone-eu\/mailsplit|fastify|zod|htmlparser2|tldts|nodemailer|libmime|iconv-lite|chalk)(\/|$)/

function bundleOnly(packages) {
  // oclif names the TypeScript compiler, and never loads it here.
  const isExternal = ({path, importer}) =>
    importer.includes('node_modules') ? path === 'typescript' : !packages.test(path)
  return {
    name: 'bundle-only',
    setup: ({onResolve}) =>
      onResolve({filter: /^[^./]/}, (found) => (isExternal(found) ? {external: true} : undefined)),
  }
}

process.chdir(root)
rmSync('dist', {recursive: true, force: true})
rmSync('oclif.manifest.json', {force: true})

await build({...shared, packages: 'external', entryPoints: ['codegen/main.ts'], outfile: 'dist/codegen.js'})
await import('../dist/codegen.js')
rmSync('dist/codegen.js')

const sources = readdirSync('src', {recursive: true}).map((file) => join('src', file))
const isCommand = (file) => file.startsWith('src/commands/') && /\.tsx?$/.test(file) && !file.includes('/_')
const entryPoints = sources.filter((file) => isCommand(file) || file.endsWith('.entry.ts'))
await build({
  ...shared,
  plugins: [bundleOnly(startUpPackages)],
  // The CommonJS packages among them require Node's own modules.
  banner: {js: "import {createRequire as requireFor} from 'node:module'; const require = requireFor(import.meta.url);"},
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  entryPoints,
  outdir: 'dist',
  outbase: 'src',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  jsx: 'automatic',
})

// With a manifest, oclif loads only the command that is run.
settings.enableAutoTranspile = false
const plugin = new Plugin({root, type: 'core', ignoreManifest: true, errorOnManifestCreate: true})
await plugin.load()
const {version} = JSON.parse(readFileSync('package.json', 'utf8'))
writeFileSync('oclif.manifest.json', JSON.stringify({...plugin.manifest, version}))
