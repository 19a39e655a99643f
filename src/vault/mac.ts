import {createHmac, timingSafeEqual} from 'node:crypto'
import {canonicalJson} from '../common/canonical.js'

export function macOf(key: string, purpose: string, value: unknown): string {
  return createHmac('sha256', key)
    .update(`${purpose}\n${canonicalJson(value)}`)
    .digest('base64url')
}

export function equalInConstantTime(left: string, right: string): boolean {
  const [a, b] = [Buffer.from(left), Buffer.from(right)]
  return a.length === b.length && timingSafeEqual(a, b)
}
