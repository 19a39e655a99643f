import {execFileSync} from 'node:child_process'
import {readdirSync, readFileSync} from 'node:fs'
import {expect, test} from 'vitest'
import {mapLimit} from '../../src/common/async.js'
import {packagePath} from '../../src/common/package.js'
import {cli, scratchDir} from '../support/harness.js'

const commands = Object.values(JSON.parse(readFileSync(packagePath('oclif.manifest.json'), 'utf8')).commands)
// Any other command has to be the owner's, so a new one is tested without being named here.
const FOR_ANYONE = /^(mail:.*|status|doctor|pause|policy:show|records|mcp|serve|preview|completion)$/

test('every command has a summary, examples and a place in the manual', () => {
  const manual = readFileSync(packagePath('docs', 'cli.md'), 'utf8')
  expect(commands.length).toBeGreaterThan(40)
  expect(commands.filter(({summary, examples}) => !summary || !examples?.length).map(({id}) => id)).toEqual([])
  expect(commands.map(({id}) => id.split(':')[0]).filter((word) => !manual.includes(`\`${word}`))).toEqual([])
})

test('every owner command refuses a pipe with exit code 2 before doing anything', async () => {
  const dir = scratchDir()
  const owners = commands.filter(({id}) => !FOR_ANYONE.test(id))
  expect(owners.map(({id}) => id)).toContain('approve')
  await mapLimit(owners, 2, async ({id}) => {
    const {code, stdout, stderr} = await cli([...id.split(':'), '--home', `${dir}/home`], {
      input: 'sandbox\n',
      env: {HOME: dir},
    })
    expect({id, code, stdout}).toEqual({id, code: 2, stdout: ''})
    expect(stderr).toContain('for the owner, at a terminal')
  })
  expect(readdirSync(dir)).toEqual([])
})

test('bash completes commands, flags and their values', async () => {
  const {stdout: script} = await cli(['completion', 'bash'])
  const complete = (...words) => {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is for the shell
    const ask = 'COMP_WORDS=(postmaster "$@"); COMP_CWORD=$#; _postmaster; echo "${COMPREPLY[*]}"'
    return String(execFileSync('bash', ['-c', `${script}\n${ask}`, 'bash', ...words])).trim()
  }
  expect(complete('das')).toBe('dashboard')
  expect(complete('wh')).toBe('whitelist')
  expect(complete('mail', 'se')).toBe('search send')
  expect(complete('serve', '--home', 'mail', '--sa')).toBe('--sandbox')
  expect(complete('records', 'travel', '--format', '')).toBe('table csv ics vcard')
  expect(complete('serve', '--home', '')).toBe('')
})
