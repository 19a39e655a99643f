// The half of `install` and `uninstall` that runs as root. It reads its job on standard input and reports in JSON lines.
import {createInterface} from 'node:readline'
import {errorCode} from '../common/files.js'
import {isRefusal} from '../common/refusal.js'
import {stepsOf} from './elevate.js'
import {installFailed} from './layout.js'

function report(progress: object): void {
  process.stdout.write(`${JSON.stringify(progress)}\n`)
}

process.on('SIGUSR1', () => {})
process.umask(0o022)
const lines = createInterface({input: process.stdin})[Symbol.asyncIterator]()
try {
  for (const step of stepsOf(JSON.parse((await lines.next()).value))) {
    await step.run(lines)
    report({done: step.says})
  }
} catch (error) {
  // A parser's message could repeat the input, which holds the service's key.
  const cause = `${errorCode(error) || 'malformed input'} ${(error as {path?: string}).path ?? ''}`.trim()
  const {message, hint} = isRefusal(error)
    ? error
    : installFailed(`root's part failed (${cause})`, 'Fix that and run the command again.')
  report({failed: message, hint})
  process.exitCode = 1
}
process.stdin.destroy()
