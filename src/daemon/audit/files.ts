import {closeSync, createReadStream, fstatSync, openSync, readdirSync, readSync} from 'node:fs'
import {createInterface} from 'node:readline'
import type {AuditRecord} from '../../client/wire/audit.js'
import {macOf} from '../../vault/mac.js'

export interface ChainLink {
  seq: number
  mac: string
}

export const START: ChainLink = {seq: 0, mac: ''}
export const PRUNE_ACTION = 'audit.prune'

// Larger than the largest record, which lists the ids of one bulk action.
const TAIL_BYTES = 1024 * 1024

export function fileNameFor(time: number): string {
  return `audit-${new Date(time).toISOString().slice(0, 10)}.jsonl`
}

export function auditFiles(dir: string): string[] {
  return readdirSync(dir)
    .filter((name) => /^audit-\d{4}-\d\d-\d\d\.jsonl$/.test(name))
    .sort()
}

export function chainMac(key: string, previous: ChainLink, body: object): string {
  return macOf(key, 'audit', [previous.mac, body])
}

export function parseRecord(line: string): AuditRecord | undefined {
  try {
    const record = JSON.parse(line)
    return typeof record.seq === 'number' && typeof record.mac === 'string' ? record : undefined
  } catch {
    return undefined
  }
}

export function linesOf(path: string): AsyncIterable<string> {
  return createInterface({input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY})
}

function tailOf(path: string, bytes: number): string {
  const descriptor = openSync(path, 'r')
  try {
    const {size} = fstatSync(descriptor)
    const tail = Buffer.alloc(Math.min(size, bytes))
    readSync(descriptor, tail, 0, tail.length, size - tail.length)
    return tail.toString()
  } finally {
    closeSync(descriptor)
  }
}

export function lastLink(path: string): ChainLink | undefined {
  const record = parseRecord(tailOf(path, TAIL_BYTES).split('\n').findLast(parseRecord) ?? '')
  return record && {seq: record.seq, mac: record.mac}
}

/** As a power cut can leave it. */
export function endsInMidLine(path: string): boolean {
  return !['', '\n'].includes(tailOf(path, 1))
}
