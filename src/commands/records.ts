import {Args, Flags} from '@oclif/core'
import {ApiClient} from '../client/api.js'
import {findHome} from '../client/find-home.js'
import type {RecordsReply, WorkerRecord} from '../client/wire/records.js'
import {BaseCommand} from './_base.js'

export default class Records extends BaseCommand {
  static override summary = 'Show or export trips, bills, contacts, follow-ups or the records of your own worker.'
  static override examples = [
    '<%= config.bin %> records travel',
    '<%= config.bin %> records travel --format ics > trips.ics',
    '<%= config.bin %> records invoices --format csv --account all > bills.csv',
    '<%= config.bin %> records contacts --format vcard > contacts.vcf',
  ]
  static override enableJsonFlag = true
  static override args = {
    worker: Args.string({description: 'travel, invoices, contacts, follow-ups, or one of your own.', required: true}),
  }
  static override flags = {
    format: Flags.option({
      summary: 'ics is for travel and vcard for contacts.',
      options: ['table', 'csv', 'ics', 'vcard'] as const,
      exclusive: ['json'],
    })(),
    search: Flags.string({summary: 'Only records that contain this text.', helpValue: 'TEXT'}),
    account: Flags.string({summary: 'An account, or "all". The first by default.', helpValue: 'ADDRESS'}),
  }

  async run(): Promise<Omit<RecordsReply, 'next_offset'>> {
    const {args, flags} = await this.parse(Records)
    const {worker} = args
    const api = new ApiClient(await findHome(flags.home))
    let records: WorkerRecord[] = []
    for (let offset: number | null = 0; offset !== null; ) {
      const wanted = {worker, account: flags.account, q: flags.search, max: 5000, offset}
      const page: RecordsReply = await api.call('GET /records/{worker}', wanted)
      records = records.concat(page.records)
      offset = page.next_offset
    }
    if (!this.jsonEnabled()) {
      const {formatRecords} = await import('../ui/records.js')
      process.stdout.write(formatRecords(worker, records, flags.format ?? 'table'))
    }
    return {worker, records}
  }
}
