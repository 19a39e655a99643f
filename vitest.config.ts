import {defineConfig} from 'vitest/config'

// These need root or large downloads, so each has its own command: `vitest run --mode FOLDER`.
const separate = ['system', 'slow']

export default defineConfig(({mode}) => ({
  test: {
    include: [`test/${separate.includes(mode) ? `${mode}/` : ''}**/*.test.{ts,tsx}`],
    exclude: separate.filter((folder) => folder !== mode).map((folder) => `test/${folder}/**`),
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
}))
