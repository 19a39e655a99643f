import type {Dashboard} from './dashboard.js'
import {Canvas} from './terminal.js'
import {themeFor} from './theme.js'

const ENDING_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT']

export function loadInk(): Promise<[typeof import('ink'), typeof import('react'), typeof import('./app.js')]> {
  // React's development build is several times slower, and keeps a record of every render.
  process.env.NODE_ENV = 'production'
  return Promise.all([import('ink'), import('react'), import('./app.js')])
}

/** Shows a dashboard until it is quit or the process is told to end, and then restores the terminal. */
export async function show(dashboard: Dashboard): Promise<void> {
  const [{render}, {createElement}, {App}] = await loadInk()
  const quit = (): void => dashboard.quit()
  for (const signal of ENDING_SIGNALS) process.on(signal, quit)
  // A terminal that was closed fails both ways.
  process.stdin.on('error', quit).on('end', quit)
  process.stdout.removeAllListeners('error').on('error', quit)
  const canvas = new Canvas(process.stdout)
  const giveBack = (): void => canvas.close()
  process.once('exit', giveBack)
  // With `debug`, Ink hands over each whole frame at once, and does so under CI too.
  const ink = render(createElement(App, {dashboard, theme: themeFor(!process.env.NO_COLOR)}), {
    stdout: canvas as unknown as NodeJS.WriteStream,
    debug: true,
    exitOnCtrlC: false,
    patchConsole: false,
  })
  try {
    await Promise.race([dashboard.run(), ink.waitUntilExit()])
  } finally {
    quit()
    ink.unmount()
    process.off('exit', giveBack)
    giveBack()
  }
}
