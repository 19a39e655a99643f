#!/usr/bin/env node
// Without a listener, SIGUSR1 opens Node's inspector and with it this process's keys. It is set before anything loads.
process.on('SIGUSR1', () => {})
// chalk does not know NO_COLOR.
if (process.env.NO_COLOR) process.env.FORCE_COLOR = '0'

await import('../dist/cli.entry.js')
