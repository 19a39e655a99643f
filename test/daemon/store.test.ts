import {join} from 'node:path'
import {expect, test, vi} from 'vitest'
import {MailRows, migrateMailbox} from '../../src/daemon/mailbox/rows.js'
import {GroupCommit} from '../../src/daemon/store/group-commit.js'
import {Store} from '../../src/daemon/store/store.js'
import {scratchDir} from '../support/harness.js'

const keys = {storeKey: 'one key', macKey: 'another'}
const steps = ['CREATE TABLE notes (account TEXT, text TEXT)', "ALTER TABLE notes ADD COLUMN kind TEXT DEFAULT 'plain'"]

test('migrates step by step and keeps the rows; a failed step changes nothing; a newer store is refused', () => {
  const path = join(scratchDir(), 'store.db')
  const old = new Store(path, keys)
  old.migrate('notes', steps.slice(0, 1))
  old.run('INSERT INTO notes VALUES (?, ?)', 'a@example.com', 'kept')
  old.close()
  const store = new Store(path, keys)
  expect(() => store.migrate('notes', [...steps, 'NOT SQL'])).toThrow()
  store.migrate('notes', steps)
  expect(store.all('SELECT text, kind FROM notes')).toEqual([{text: 'kept', kind: 'plain'}])
  expect(() => store.migrate('notes', steps.slice(0, 1))).toThrow(/newer Postmaster/)
})

test('a mailbox of version 1 keeps its mail, and learns whose sender was verified', () => {
  const store = new Store(join(scratchDir(), 'store.db'), keys)
  migrateMailbox({migrate: (component, all) => store.migrate(component, all.slice(0, 1))})
  for (const [id, senderVerified] of Object.entries({real: true, forged: false})) {
    store.run("INSERT INTO messages VALUES ('a', ?, 't', '[]', '1', 0, 1, '', 'v', NULL, 'Ann', 'Hi', NULL)", id)
    store.run("INSERT INTO contents VALUES ('a', ?, ?)", id, JSON.stringify({mail: {envelope: {senderVerified}}}))
  }
  migrateMailbox(store)
  const rows = new MailRows(store, 'a')
  expect([rows.get('real'), rows.get('forged')]).toMatchObject([{subject: 'Hi', verified: true}, {verified: false}])
})

test('opens only with its key', () => {
  const path = join(scratchDir(), 'store.db')
  new Store(path, keys).close()
  expect(() => new Store(path, {...keys, storeKey: 'wrong'})).toThrow(/belongs to another vault/)
})

test('a full disk is named, rolls the transaction back, and leaves the store usable', () => {
  const store = new Store(join(scratchDir(), 'store.db'), keys)
  store.migrate('notes', steps)
  store.get('PRAGMA max_page_count = 20')
  const insert = (text) => store.run('INSERT INTO notes (text) VALUES (?)', text)
  expect(() => store.transaction(() => ['small', 'x'.repeat(500_000)].map(insert))).toThrow(
    /could not be written \(SQLITE_FULL/,
  )
  insert('later')
  expect(store.all('SELECT text FROM notes')).toEqual([{text: 'later'}])
})

test('text is stored whole, whatever it holds', () => {
  const store = new Store(join(scratchDir(), 'store.db'), keys)
  const odd = "a\u0000b \ud800 '; DROP TABLE settings; --"
  store.setSetting('', 'odd', odd)
  expect(store.setting('', 'odd')).toBe(odd)
  expect(store.get('SELECT 1 FROM settings WHERE name = ?', odd)).toBeUndefined()
})

test.each([undefined, true, {}])('%s as a value is an error, and does not end the process', (value) => {
  const store = new Store(join(scratchDir(), 'store.db'), keys)
  expect(() => store.get('SELECT ?', value)).toThrow(/not a string, a number or null/)
})

test('writes of one turn share a commit, and one that fails takes no other with it', async () => {
  const store = new Store(join(scratchDir(), 'store.db'), keys)
  store.migrate('notes', steps.slice(0, 1))
  const commits = new GroupCommit(store)
  const transaction = vi.spyOn(store, 'transaction')
  const add = (text) =>
    commits.write(() => {
      store.run('INSERT INTO notes VALUES (?, ?)', 'a@example.com', text)
      if (text === 'bad') throw new Error('a fault')
      return text
    })
  expect(await Promise.all(['a', 'b'].map(add))).toEqual(['a', 'b'])
  expect(transaction).toHaveBeenCalledOnce()
  const outcomes = await Promise.allSettled(['c', 'bad', 'd'].map(add))
  expect(outcomes.map(({status}) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
  expect(store.all('SELECT text FROM notes').map(({text}) => text)).toEqual(['a', 'b', 'c', 'd'])
})
