// Compiles the default policy, bundles the source into dist/ and writes oclif's manifest.
import {readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {Plugin} from '@oclif/core'
import {build} from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const shared = {absWorkingDir: root, bundle: true, format: 'esm', platform: 'node', target: 'node20'}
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
  packages: 'external',
  entryPoints,
  outdir: 'dist',
  outbase: 'src',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  jsx: 'automatic',
})

// With a manifest, oclif loads only the command that is run.
const plugin = new Plugin({root, type: 'core', ignoreManifest: true, errorOnManifestCreate: true})
await plugin.load()
const {version} = JSON.parse(readFileSync('package.json', 'utf8'))
writeFileSync('oclif.manifest.json', JSON.stringify({...plugin.manifest, version}))
