// The files that the service needs: the package, and what it depends on at run time.
import {existsSync, readdirSync, readFileSync, realpathSync, statSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {installFailed} from './layout.js'

const NEVER_LOADED = /\.(d\.[cm]?ts|map)$/

export interface Copy {
  from: string
  /** Relative to the new place. */
  to: string
}

interface Manifest {
  files?: string[]
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
  peerDependencies?: Record<string, string>
  peerDependenciesMeta?: Record<string, {optional?: boolean}>
}

function manifestOf(dir: string): Manifest {
  return JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
}

/** Regular files only: a link could lead to something that must not be copied. */
export function filesIn({from, to}: Copy): Copy[] {
  if (!statSync(from).isDirectory()) return [{from, to}]
  return readdirSync(from, {withFileTypes: true})
    .filter((entry) => entry.isFile() || (entry.isDirectory() && entry.name !== 'node_modules'))
    .flatMap(({name}) => filesIn({from: join(from, name), to: join(to, name)}))
}

/** Where Node looks for `name` from `dir`, nearest first. */
function lookups(dir: string, name: string): string[] {
  const here = join(dir, 'node_modules', name)
  return dirname(dir) === dir ? [here] : [here, ...lookups(dirname(dir), name)]
}

function dependenciesOf(dir: string): {name: string; from: string}[] {
  const {dependencies = {}, optionalDependencies = {}, peerDependencies = {}, peerDependenciesMeta} = manifestOf(dir)
  const peers = Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta?.[name]?.optional)
  return [...new Set([...Object.keys({...dependencies, ...optionalDependencies}), ...peers])].flatMap((name) => {
    const found = lookups(dir, name).find((path) => existsSync(join(path, 'package.json')))
    if (found) return {name, from: realpathSync(found)}
    if (name in optionalDependencies || !(name in dependencies)) return []
    throw installFailed(`the package ${name} is missing`, 'Install Postmaster again with npm.')
  })
}

/** Lays the packages out afresh, so that it makes no difference whether npm nested, hoisted or linked them. */
function packagesOf(root: string): Copy[] {
  const placed = new Map([['.', root]])
  // A Map's iterator also visits what is added meanwhile, so this goes breadth first.
  for (const [parent, dir] of placed) {
    for (const {name, from} of dependenciesOf(dir)) {
      const visible = lookups(parent, name).find((path) => placed.has(path))
      if (!visible || placed.get(visible) !== from) placed.set(join(visible ? parent : '.', 'node_modules', name), from)
    }
  }
  return [...placed].slice(1).map(([to, from]) => ({from, to}))
}

export function programFiles(root: string): Copy[] {
  const own = ['package.json', 'LICENSE', ...(manifestOf(root).files ?? [])]
    .map((to) => ({from: join(root, to), to}))
    .filter(({from}) => existsSync(from))
  return [...own, ...packagesOf(realpathSync(root))].flatMap(filesIn).filter(({to}) => !NEVER_LOADED.test(to))
}
