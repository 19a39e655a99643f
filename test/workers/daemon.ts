import {expect} from 'vitest'
import {eventually, startPostmaster} from '../support/harness.js'

export const DAY = 86_400_000
export const inDays = (days) => new Date(Date.now() + days * DAY).toISOString().slice(0, 10)

/** A daemon, with the means to give it labelled mail and to wait until its workers have nothing left to do. */
export function withWorkers(pm) {
  const waiting = () => pm.daemon.store.all('SELECT * FROM worker_jobs WHERE run_at IS NOT NULL')
  const settled = async () => {
    await pm.synced()
    await eventually(() => expect(waiting()).toEqual([]))
  }
  return {
    ...pm,
    settled,
    waiting,
    /** Delivers a mail, and reads it so that it is in the store. */
    async receive(mail, {labels = ['INBOX'], ...options} = {}) {
      const {id} = await pm.gmail.deliver(mail, {labels, ...options})
      await pm.get(`/message/${id}`)
      await settled()
      return id
    },
    records: async (worker) => (await pm.get(`/records/${worker}`)).body.records,
    events: () => pm.daemon.events.after(0, 1000).filter(({type}) => type === 'worker'),
  }
}

export const startWorkers = async (options = {}) => withWorkers(await startPostmaster(options))
