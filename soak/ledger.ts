// What really happened during a soak, against which Postmaster's words and deeds are checked.

/** Each version of the agent's drafts has a mark in its subject. A worker's draft has one version, so its id serves. */
export function markOf(text, draftId) {
  return /mark-\d+/.exec(text)?.[0] ?? draftId
}

export class Ledger {
  problems = []
  counts = {}
  secrets = []
  /** Events seen for each delivered mail. */
  eventsByMail = new Map()
  /** The marks of the draft versions that the owner approved, and of those reported as sent or as not sent. */
  approved = new Set()
  reportedDone = new Set()
  reportedFailed = new Set()

  count(name) {
    this.counts[name] = (this.counts[name] ?? 0) + 1
  }

  problem(text) {
    if (this.problems.length < 50) console.log(`PROBLEM: ${text}`)
    this.problems.push(text)
  }

  /** Everything that reaches the agent or a log passes through here. */
  inspect(where, text) {
    const words = new Set(text.match(/\b\w{8,40}\b/g))
    for (const secret of this.secrets) if (words.has(secret)) this.problem(`a secret leaked in ${where}`)
    if (/"(INTERNAL|unexpected error)"/.test(text))
      this.problem(`an unexpected error in ${where}: ${text.slice(0, 600)}`)
  }

  checkSends(deliveries) {
    const sent = new Set()
    const drafts = new Set()
    for (const {raw, draftId} of deliveries) {
      const mark = markOf(raw.toString(), draftId)
      if (!this.approved.has(mark)) this.problem(`${mark} was sent without approval`)
      if (sent.has(mark) || drafts.has(draftId)) this.problem(`${mark} was sent twice`)
      if (this.reportedFailed.has(mark)) this.problem(`${mark} was reported as failed, but was sent`)
      sent.add(mark)
      drafts.add(draftId)
    }
    for (const mark of this.reportedDone) if (!sent.has(mark)) this.problem(`${mark} was reported as sent, but was not`)
    this.counts['mails sent'] = sent.size
  }

  get missingEvents() {
    return [...this.eventsByMail.values()].filter((events) => events === 0).length
  }

  checkEvents() {
    for (const [id, events] of this.eventsByMail) if (events !== 1) this.problem(`mail ${id} made ${events} events`)
  }
}
