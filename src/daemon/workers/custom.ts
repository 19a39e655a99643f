// A worker that the owner declared in the policy.
import {FIELD_INSTRUCTIONS, type FieldRules, type Fields, fieldAnswer, matchFields} from '../../mail/extract/custom.js'
import type {Policy} from '../../policy/schema.js'
import {recordOrigin} from './facts.js'
import type {Task} from './task.js'
import {type Worker, watching} from './worker.js'

export function customWorker(
  name: string,
  {label, fields}: Policy['workers']['custom'][string],
  policy: Policy,
): Worker<Fields> {
  return {
    name,
    ...watching(label, policy),
    version: fields,
    run: async (task) => ({fact: await readFields(task, fields), announce: true}),
    records: (facts) =>
      facts
        .all()
        .reverse()
        .map(({fact, origin}) => ({...recordOrigin(origin, name, origin.id), fields: fact})),
  }
}

/** Attachments are read only for a pattern that the mail itself does not match. */
async function readFields(task: Task, rules: FieldRules): Promise<Fields> {
  let fields = matchFields(rules, task.text)
  if (Object.entries(rules).some(([name, {pattern}]) => pattern && fields[name] === null)) {
    fields = matchFields(rules, [task.text, ...(await task.documents())].join('\n'))
  }
  const schema = fieldAnswer(rules)
  const asked = schema && (await task.ask(FIELD_INSTRUCTIONS, schema))
  if (asked) for (const [name, value] of Object.entries(asked.answer)) fields[name] = asked.mail.text(value)
  return fields
}
