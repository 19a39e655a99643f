// What the owner's half hands to root on standard input, as JSON lines: a job, then files, then an end mark.
// Root opens no path of the owner's, so no link there can make it read or write anything else.
import {appendFileSync, createReadStream, mkdirSync, readFileSync, statSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {installFailed} from './layout.js'
import type {Copy} from './program.js'

const CHUNK_BYTES = 1024 * 1024

export type Area = 'program' | 'home'

export type Parcel = {area: Area; to: string} & (Copy | {content: string})

type Piece = {area: Area; to: string; data: string} | {end: true}

function encoded(value: Piece | object): string {
  return `${JSON.stringify(value)}\n`
}

/** At least one, so that an empty file arrives too. A stream for each of the many small files would be slow. */
function chunksOf(parcel: Parcel): Buffer[] | AsyncIterable<Buffer> {
  if ('content' in parcel) return [Buffer.from(parcel.content)]
  const isSmall = statSync(parcel.from).size <= CHUNK_BYTES
  return isSmall ? [readFileSync(parcel.from)] : createReadStream(parcel.from, {highWaterMark: CHUNK_BYTES})
}

export async function* pack(job: object, parcels: Parcel[]): AsyncGenerator<string> {
  yield encoded(job)
  for (const parcel of parcels) {
    const {area, to} = parcel
    for await (const chunk of chunksOf(parcel)) yield encoded({area, to, data: chunk.toString('base64')})
  }
  yield encoded({end: true})
}

/** Writes into folders that root has just made, which therefore hold no links. */
export async function unpack(lines: AsyncIterable<string>, dirs: Partial<Record<Area, string>>): Promise<void> {
  for await (const line of lines) {
    const piece = JSON.parse(line) as Piece
    if ('end' in piece) return
    const dir = dirs[piece.area]
    const path = join(dir ?? '', piece.to)
    if (!dir || !path.startsWith(`${dir}/`)) {
      throw installFailed(`the file ${piece.to} has no place in this installation`, 'Run the command again.')
    }
    const isPrivate = piece.area === 'home'
    mkdirSync(dirname(path), {recursive: true, mode: isPrivate ? 0o700 : 0o755})
    appendFileSync(path, Buffer.from(piece.data, 'base64'), {mode: isPrivate ? 0o600 : 0o644})
  }
  throw installFailed('the installation was interrupted', 'Run the command again. No data was lost.')
}
