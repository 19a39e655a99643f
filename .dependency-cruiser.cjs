/** What each layer may import, besides itself and `common`. Imports run one way, down this list. */
const layers = {
  commands: ['ui', 'mcp', 'install', 'sandbox', 'client', 'daemon', 'mail', 'policy', 'vault'],
  ui: ['client', 'mail', 'policy'],
  mcp: ['client', 'mail'],
  install: ['client', 'daemon', 'policy', 'vault'],
  sandbox: ['daemon', 'client', 'mail', 'policy', 'vault'],
  daemon: ['client/wire', 'mail', 'policy', 'vault'],
  client: ['mail', 'policy', 'vault'],
  policy: ['mail'],
  mail: [],
  vault: [],
  common: [],
}

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, allowed]) => ({
      name: `${layer}-imports`,
      severity: 'error',
      from: {path: `^src/${layer}/`},
      to: {path: '^src/', pathNot: `^src/(${[layer, 'common', ...allowed].join('|')})/`},
    })),
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: {circular: true, viaOnly: {dependencyTypesNot: ['type-only']}},
    },
  ],
  options: {doNotFollow: {path: 'node_modules'}, includeOnly: '^(src|codegen)/', tsPreCompilationDeps: true},
}
