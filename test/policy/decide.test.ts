import {expect, it} from 'vitest'
import {compilePolicy} from '../../src/policy/compile.js'
import {decide} from '../../src/policy/decide.js'
import {defaultPolicy} from '../../src/policy/defaults.generated.js'
import type {Policy} from '../../src/policy/schema.js'
import {operations, tierOrder} from '../../src/policy/tiers.js'

const ann = {email: 'Ann@example.com', access: 'read-write'} as const
const withTiers = (tiers: object) => compilePolicy(JSON.stringify({tiers}))

it('reads freely, asks before changing, and denies the rest', () => {
  const tiers = ['search', 'draft', 'archive', 'send'].map((name) => decide(defaultPolicy, ann, name).tier)
  expect(tiers).toEqual(['permitted', 'permitted', 'proof', 'proof'])
  for (const name of ['delete', 'settings', 'constructor', '__proto__', '']) {
    expect(decide(defaultPolicy, ann, name)).toMatchObject({tier: 'denied', code: 'DENIED'})
  }
})

it('lets a read-only account read and nothing else', () => {
  const open = Object.keys(operations).filter(
    (name) => !decide(defaultPolicy, {...ann, access: 'read-only'}, name).code,
  )
  expect(open).toEqual(['search', 'read', 'attachment_text', 'list_labels', 'brief', 'records'])
  expect(decide(defaultPolicy, {...ann, access: 'read-only'}, 'draft').code).toBe('READ_ONLY')
})

it('gives an account its own tiers', () => {
  const policy = compilePolicy('{"accounts": {"ANN@example.com": {"tiers": {"archive": "permitted"}}}}')
  expect(decide(policy, ann, 'archive').tier).toBe('permitted')
  expect(decide(policy, {...ann, email: 'bob@example.com'}, 'archive').tier).toBe('proof')
})

it('closes the ways around a denied operation', () => {
  expect(decide(withTiers({read: 'denied'}), ann, 'search').tier).toBe('denied')
  expect(decide(withTiers({send: 'denied'}), ann, 'forward').tier).toBe('denied')
})

it.each(Object.entries(operations))('holds %s to the table, in the schema and without it', (name, {loosest}) => {
  const forged = {...defaultPolicy, tiers: {...defaultPolicy.tiers, [name]: 'permitted'}} as Policy
  expect(decide(forged, ann, name).tier).toBe(loosest)
  for (const tier of tierOrder.slice(0, tierOrder.indexOf(loosest))) expect(() => withTiers({[name]: tier})).toThrow()
})
