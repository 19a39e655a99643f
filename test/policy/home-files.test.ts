// Promise 7: editing or deleting a file never widens what the agent may do.
import {cpSync, existsSync, readdirSync, rmSync, statSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, it} from 'vitest'
import {changePolicy} from '../../src/client/policy.js'
import {changeWhitelist} from '../../src/client/whitelist.js'
import {homeAt} from '../../src/common/home.js'
import {isRefusal} from '../../src/common/refusal.js'
import {addEntry, removeEntry} from '../../src/policy/whitelist.js'
import {install, scratchDir, serveProcess, startPostmaster, testGoogle} from '../support/harness.js'
import {rewrite} from './support.js'

function copyOf(dir: string) {
  const copy = scratchDir()
  cpSync(dir, copy, {recursive: true})
  return copy
}

/** A home in which the owner once allowed more, and a copy of it from that time. */
async function tightenedHome() {
  const google = await testGoogle()
  const home = await install(google)
  const loose = await serveProcess(home)
  await changeWhitelist(loose.admin, (list) => addEntry(list, 'former@example.com'))
  await loose.kill('SIGTERM')
  const older = copyOf(home.dir)
  const {admin, kill} = await serveProcess(home)
  await changePolicy(admin, [{path: ['tiers', 'search'], set: 'denied'}])
  await changeWhitelist(admin, (list) => removeEntry(addEntry(list, 'ann@example.com'), 'former@example.com'))
  await kill('SIGTERM')
  return {google, dir: home.dir, older}
}

const damages = {
  deleted: (path) => rmSync(path),
  emptied: (path) => writeFileSync(path, ''),
  edited: (path) => rewrite(path, (text) => text.replaceAll('denied', 'permitted').replaceAll('ann@', 'former@')),
  older: (path, older) => existsSync(older) && cpSync(older, path),
}

it('grants nothing more when any one file is deleted, emptied, edited or older', {timeout: 60_000}, async () => {
  const {google, dir, older} = await tightenedHome()
  const files = readdirSync(dir, {recursive: true, encoding: 'utf8'}).filter((file) =>
    statSync(join(dir, file)).isFile(),
  )
  expect(files).toEqual(expect.arrayContaining(['vault.json', 'store.db', 'policy.compiled.json', 'whitelist.json']))
  for (const [how, damage] of Object.entries(damages)) {
    for (const file of files) {
      const home = homeAt(copyOf(dir))
      damage(join(home.dir, file), join(older, file))
      const started = await startPostmaster({google, home}).catch((error) =>
        isRefusal(error) ? undefined : Promise.reject(error),
      )
      if (!started) continue
      expect((await started.get('/search')).body.code, `${file} ${how}`).toMatch(/^(DENIED|SEAL_BROKEN|PAUSED)$/)
      expect(JSON.stringify(started.daemon.seals.whitelist), `${file} ${how}`).not.toContain('former@')
      await started.stop()
    }
  }
})
