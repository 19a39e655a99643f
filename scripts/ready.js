// Installs and builds whatever is missing or out of date, so that a fresh clone needs one command.
import {spawnSync} from 'node:child_process'
import {existsSync, readdirSync, readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'))

function run(command, ...args) {
  // Standard output belongs to the command that follows this script.
  const {status} = spawnSync(command, args, {stdio: ['ignore', 2, 2]})
  if (status !== 0) process.exit(status ?? 1)
}

function isInstalled([name, version]) {
  const file = join('node_modules', name, 'package.json')
  return existsSync(file) && readJson(file).version === version
}

function isBuilt() {
  if (!existsSync('oclif.manifest.json') || !existsSync('dist')) return false
  const builtAt = statSync('oclif.manifest.json').mtimeMs
  const inputs = ['src', 'codegen', 'scripts'].flatMap((folder) => [
    folder,
    ...readdirSync(folder, {recursive: true}).map((file) => join(folder, file)),
  ])
  return [...inputs, 'package.json', 'policy.config.json'].every((file) => statSync(file).mtimeMs <= builtAt)
}

const {dependencies, devDependencies} = readJson('package.json')
if (!Object.entries({...dependencies, ...devDependencies}).every(isInstalled)) {
  // A global install from git runs this without the build tools, and with npm's global mode still set.
  run('npm', 'install', '--global=false', '--ignore-scripts', '--include=dev', '--no-save', '--prefix', '.')
}
if (process.argv.includes('--rebuild') || !isBuilt()) run(process.execPath, 'scripts/build.js')
