// Reads one attachment and exits. It holds no credential, and assumes that the file was made to break its parser.
import {once} from 'node:events'
import {Socket} from 'node:net'
import {buffer} from 'node:stream/consumers'
import {Worker} from 'node:worker_threads'
import {isRefusal} from '../../common/refusal.js'
import {readAttachment} from '../../mail/attachments/read.js'
import {type Caps, type Job, REPLY_DESCRIPTOR, type Reply} from './protocol.js'

/**
 * V8's heap limit does not count buffers, where a zip bomb grows, and macOS ignores `ulimit` for memory. So a thread
 * of its own watches the whole process. It also ends a child whose daemon has died.
 */
const WATCHDOG = `
  const {workerData: {seconds, megabytes}, parentPort} = require('node:worker_threads')
  setInterval(() => {
    if (process.memoryUsage.rss() > megabytes * 2 ** 20 || process.uptime() > seconds + 1) process.kill(process.pid, 'SIGKILL')
  }, 5)
  parentPort.postMessage('watching')
`

async function watch(caps: Caps): Promise<void> {
  await once(new Worker(WATCHDOG, {eval: true, workerData: caps}), 'message')
}

async function answer(input: Buffer): Promise<Reply> {
  const lineEnd = input.indexOf('\n')
  const {caps, ...described}: Job = JSON.parse(input.toString('utf8', 0, lineEnd))
  await watch(caps)
  try {
    return {extracted: await readAttachment({...described, bytes: input.subarray(lineEnd + 1)})}
  } catch (error) {
    if (isRefusal(error)) return {refusal: {code: error.code, message: error.message}}
    return {refusal: {code: 'UNREADABLE', message: 'the file is damaged, or nested too deeply to read'}}
  }
}

const reply = await answer(await buffer(process.stdin))
new Socket({fd: REPLY_DESCRIPTOR, readable: false}).end(JSON.stringify(reply), () => process.exit(0))
