#!/usr/bin/env node
// Without a listener, SIGUSR1 opens Node's inspector and with it this process's keys. It is set before anything loads.
process.on('SIGUSR1', () => {})

await import('../dist/cli.entry.js')
