import Database from 'libsql'
import {errorCode, storageFailure} from '../../common/files.js'
import type {Home} from '../../common/home.js'
import {Refusal} from '../../common/refusal.js'

/** One daemon per home. SQLite's file lock is used because the system drops it even after `kill -9`. */
export function lockHome(home: Home): () => void {
  let database: Database.Database | undefined
  try {
    database = new Database(home.lock)
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE')
  } catch (error) {
    database?.close()
    if (errorCode(error) !== 'SQLITE_BUSY') throw storageFailure(home.lock, error)
    throw new Refusal(
      'ALREADY_RUNNING',
      `a daemon is already running in ${home.dir}`,
      'Watch it with `postmaster dashboard`, or stop it first.',
    )
  }
  return () => void database.close()
}
