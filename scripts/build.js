// Compiles the default policy, bundles the source into dist/ and writes oclif's manifest.
import {readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {Plugin, settings} from '@oclif/core'
import {build} from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const shared = {absWorkingDir: root, bundle: true, format: 'esm', platform: 'node', target: 'node20'}

/**
 * Loading these file by file is most of a start's time and memory. They stay among the dependencies, so that
 * `npm audit` covers them. Every other package is loaded as it was installed.
 */
const startUpPackages =
  /^(@oclif\/core|@googleapis\/gmail|@modelcontextprotocol\/server|@zone-eu\/mailsplit|fastify|zod|htmlparser2|tldts|nodemailer|libmime|iconv-lite|chalk)(\/|$)/

/** oclif and Fastify require these only for features that are switched off here. */
const neverLoaded = /^(typescript|light-my-request|@fastify\/(ajv|fast-json-stringify)-compiler)$/

function bundleOnly(packages) {
  const isExternal = ({path, importer}) =>
    importer.includes('node_modules') ? neverLoaded.test(path) : !packages.test(path)
  return {
    name: 'bundle-only',
    setup: ({onResolve}) =>
      onResolve({filter: /^[^./]/}, (found) => (isExternal(found) ? {external: true} : undefined)),
  }
}

function licenceNotices({inputs}) {
  const folders = new Set(
    Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  )
  const noticeOf = (folder) => {
    const {name, version, license} = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))].join(
      '\n\n',
    )
  }
  return [...folders]
    .map(noticeOf)
    .sort()
    .join(`\n${'-'.repeat(80)}\n`)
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
const {metafile} = await build({
  ...shared,
  metafile: true,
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
writeFileSync('dist/THIRD-PARTY-LICENCES.txt', licenceNotices(metafile))

// With a manifest, oclif loads only the command that is run.
settings.enableAutoTranspile = false
const plugin = new Plugin({root, type: 'core', ignoreManifest: true, errorOnManifestCreate: true})
await plugin.load()
const {version} = JSON.parse(readFileSync('package.json', 'utf8'))
writeFileSync('oclif.manifest.json', JSON.stringify({...plugin.manifest, version}))
