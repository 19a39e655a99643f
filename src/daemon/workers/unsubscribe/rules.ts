// Standing rules: the owner approved each on an unsubscribe card. They change mail unasked, so each carries a MAC.
import type {UnsubscribeRule} from '../../../client/wire/areas/workers.js'
import {decide} from '../../../policy/decide.js'
import type {Policy} from '../../../policy/schema.js'
import {type Daemon, perDaemon} from '../../context.js'
import type {Store} from '../../store/store.js'
import {inBackground} from '../task.js'
import type {Worker} from '../worker.js'

type Row = UnsubscribeRule & {mac: string}

const PURPOSE = 'unsubscribe rule'

export class Rules {
  constructor(private readonly store: Store) {
    store.migrate('unsubscribe rules', [
      `CREATE TABLE unsubscribe_rules (account TEXT NOT NULL, sender TEXT NOT NULL, label TEXT NOT NULL, since TEXT NOT NULL,
        mac TEXT NOT NULL, PRIMARY KEY (account, sender))`,
    ])
  }

  add(rule: UnsubscribeRule): void {
    const values = [rule.account, rule.sender, rule.label, rule.since, this.store.mac(PURPOSE, rule)]
    this.store.run('INSERT OR REPLACE INTO unsubscribe_rules VALUES (?, ?, ?, ?, ?)', ...values)
  }

  find(account: string, sender: string): UnsubscribeRule | undefined {
    const row = this.store.get<Row>('SELECT * FROM unsubscribe_rules WHERE account = ? AND sender = ?', account, sender)
    return row && this.verified(row)
  }

  all(): UnsubscribeRule[] {
    return this.store
      .all<Row>('SELECT * FROM unsubscribe_rules ORDER BY account, sender')
      .flatMap((row) => this.verified(row) ?? [])
  }

  remove({account, sender}: UnsubscribeRule): void {
    this.store.run('DELETE FROM unsubscribe_rules WHERE account = ? AND sender = ?', account, sender)
  }

  private verified({mac, ...rule}: Row): UnsubscribeRule | undefined {
    return this.store.hasMac(PURPOSE, rule, mac) ? rule : undefined
  }
}

export const rulesOf = perDaemon(({store}) => new Rules(store))

/** Applies a rule once to each mail, so one that the owner moves back to the inbox stays there. */
export function standingRulesWorker(policy: Policy, daemon: Daemon): Worker<never> {
  const rules = rulesOf(daemon)
  return {
    name: 'standing rules',
    version: 1,
    wants({account, sender, date, labelIds}) {
      const rule = labelIds.includes('INBOX') ? rules.find(account, sender) : undefined
      return rule !== undefined && date >= Date.parse(rule.since)
    },
    async run({account, visible: {id, sender, labelIds}}) {
      const rule = rules.find(account.email, sender)
      const denied = (['archive', 'label'] as const).some(
        (operation) => decide(policy, account, operation).tier === 'denied',
      )
      if (!rule || denied) return undefined
      const label = await account.labels.ensure(rule.label, inBackground())
      if (labelIds.includes(label.id)) return undefined
      await account.gmail.modify([id], [label.id], ['INBOX'], inBackground())
      account.mailbox.noteLabels([id], [label.id], ['INBOX'])
      daemon.audit.record({
        actor: 'daemon',
        action: 'unsubscribe.rule',
        outcome: 'ok',
        account: account.email,
        ids: [id],
        sender,
      })
      return undefined
    },
  }
}
