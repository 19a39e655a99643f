// A worker that the owner declared in the policy.
import {type Fields, matchFields} from '../../mail/extract/custom.js'
import type {Policy} from '../../policy/schema.js'
import {recordOrigin} from './facts.js'
import {type Worker, watching} from './worker.js'

export function customWorker(name: string, {label, fields}: Policy['workers']['custom'][string], policy: Policy): Worker<Fields> {
  return {
    name,
    ...watching(label, policy),
    version: fields,
    async run(task) {
      const found = matchFields(fields, task.text)
      return {fact: found, announce: true}
    },
    records: (facts) =>
      facts
        .all()
        .reverse()
        .map(({fact, origin}) => ({...recordOrigin(origin, name, origin.id), fields: fact})),
  }
}
