// npm run train: learns assets/secrets.model from corpus/training. Every draw is seeded.
import {once} from 'node:events'
import {writeFileSync} from 'node:fs'
import {isMainThread, parentPort, Worker, workerData} from 'node:worker_threads'
import {encodeModel, modelPath} from '../src/mail/secrets/model/file.js'
import type {Weights} from '../src/mail/secrets/model/network.js'
import {survey} from './survey.js'
import {teach} from './teach.js'
import {loadTemplates} from './templates.js'

const NETWORKS = 3
const PASSES = 30

const templates = loadTemplates('training')

if (isMainThread) {
  const surveyed = survey(templates)
  console.log(
    `Training ${NETWORKS} networks on ${templates.length} mails and ${surveyed.wordSigns.length} signs of words`,
  )
  const taught = async (seed: number): Promise<Weights> =>
    (await once(new Worker(new URL(import.meta.url), {workerData: {surveyed, seed}}), 'message'))[0]
  const networks = await Promise.all(Array.from({length: NETWORKS}, (_, at) => taught(at + 1)))
  writeFileSync(modelPath(), encodeModel({networks, spelling: surveyed.spelling}))
  console.log(`Wrote ${modelPath()} in ${Math.round(process.uptime())} s`)
} else {
  parentPort.postMessage(teach(templates, workerData.surveyed, PASSES, workerData.seed))
}
