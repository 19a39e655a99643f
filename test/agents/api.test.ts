import {readFileSync} from 'node:fs'
import {AjvJsonSchemaValidator} from '@modelcontextprotocol/sdk/validation/ajv'
import {expect, test} from 'vitest'
import {apiRoutes} from '../../src/client/wire/index.js'
import {packagePath} from '../../src/common/package.js'
import {refusalStatus} from '../../src/common/refusal.js'
import {loadSamples} from '../../src/sandbox/samples/index.js'
import {startPostmaster, testGoogle} from '../support/harness.js'

const manual = () => readFileSync(packagePath('docs', 'api.md'), 'utf8')

test('the OpenAPI document has every route, and real answers fit its schemas', async () => {
  const google = await testGoogle()
  loadSamples(google.account())
  const pm = await startPostmaster({google})
  const {openapi, paths, components} = (await pm.get('/openapi.json')).body
  expect(openapi).toBe('3.1.0')
  const operations = Object.keys(apiRoutes).map((name) => {
    const [method, path] = name.split(' ')
    const operation = paths[path][method.toLowerCase()]
    const inPath = operation.parameters.filter((parameter) => parameter.in === 'path' && parameter.required)
    expect(inPath.map((parameter) => `{${parameter.name}}`)).toEqual(path.match(/\{\w+\}/g) ?? [])
    return operation.operationId
  })
  expect(new Set(operations).size).toBe(operations.length)

  const faults = ({content}, value) =>
    new AjvJsonSchemaValidator().getValidator(content['application/json'].schema)(value).errorMessage
  for (const path of ['/search', '/labels', '/health', '/brief', '/accounts', '/policy']) {
    expect(faults(paths[path].get.responses['2XX'], (await pm.get(path)).body)).toBeUndefined()
  }
  const draft = {to: ['ann@example.org'], subject: 'Hi', body: 'Hello'}
  const {requestBody, responses} = paths['/drafts'].post
  expect(faults(requestBody, draft)).toBeUndefined()
  expect(faults(requestBody, {to: 'ann@example.org'})).toContain('array')
  expect(faults(responses['2XX'], (await pm.post('/drafts', draft)).body)).toBeUndefined()
  expect(faults(components.responses.Refusal, (await pm.get('/message/abc')).body)).toBeUndefined()
})

test('the manual has every route', () => {
  expect(Object.keys(apiRoutes).filter((name) => !manual().includes(`\`${name}\``))).toEqual([])
})

test('the manual has every error code, with the status of those that the API gives', () => {
  const [table, others] = manual().split('\n## Errors')[1].split('never from the API')
  const given = Object.fromEntries(
    [...table.matchAll(/^\| (\d+) +\| `(\w+)`/gm)].map(([, status, code]) => [code, Number(status)]),
  )
  const commandOnly = others.split('\n')[0].match(/[A-Z_]{4,}/g)
  expect(refusalStatus).toMatchObject(given)
  expect([...Object.keys(given), ...commandOnly].sort()).toEqual(Object.keys(refusalStatus).sort())
})
