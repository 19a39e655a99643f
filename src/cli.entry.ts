import {execute, settings} from '@oclif/core'
import {packagePath} from './common/package.js'

// Commands are built ahead. Left on, oclif would look for a TypeScript loader wherever NODE_ENV says "test".
settings.enableAutoTranspile = false
await execute({loadOptions: {root: packagePath(), userPlugins: false, devPlugins: false, jitPlugins: false}})
