import {parseAddresses} from '../../mail/address.js'
import {readHeaders, readThreading, type Threading} from './headers.js'

/** A mail by its fields. Addresses are written as in a header: `Ann <ann@example.org>, bob@example.org`. */
export interface SimpleMail {
  from?: string
  /** Defaults to the mailbox's own address. */
  to?: string | string[]
  cc?: string | string[]
  subject?: string
  text?: string
  html?: string
  headers?: Record<string, string>
  attachments?: {filename: string; content: string | Buffer; contentType?: string}[]
  date?: Date | number
  /** The Gmail id of a message in the mailbox, or a Message-ID in angle brackets. */
  inReplyTo?: string
  /** Whether Google's Authentication-Results pass for the sender's domain (the default) or fail. Null: none. */
  verified?: boolean | null
}

/** A mail's content. Composing and parsing wait until someone reads it. */
export interface MailSource {
  readonly threading: Threading
  /** Set when these few fields are the whole mail, so that a search need not compose and parse it. */
  readonly plain?: {from: string; to: string; deliveredTo: string; subject: string; text: string}
  raw(): Promise<Buffer>
}

export class RawSource implements MailSource {
  readonly threading: Threading

  constructor(
    readonly bytes: Buffer,
    header = readHeaders(bytes),
  ) {
    this.threading = readThreading(header)
  }

  async raw(): Promise<Buffer> {
    return this.bytes
  }
}

export class SimpleSource implements MailSource {
  constructor(
    private readonly mail: SimpleMail,
    private readonly place: {id: string; owner: string; date: number; parent?: Threading},
  ) {}

  get threading(): Threading {
    const {id, parent} = this.place
    const inReplyTo = parent?.messageId ?? this.mail.inReplyTo ?? ''
    return {
      messageId: this.header('message-id') ?? `<${id}@mail.example>`,
      inReplyTo,
      references: inReplyTo ? [...(parent?.references ?? []), inReplyTo] : [],
      subject: this.mail.subject ?? (parent ? `Re: ${parent.subject.replace(/^Re: /, '')}` : ''),
    }
  }

  get plain(): MailSource['plain'] {
    const {html, attachments, headers, cc, to = this.place.owner, text = ''} = this.mail
    if (html || attachments || headers || cc) return undefined
    return {from: this.from, to: String(to), deliveredTo: this.place.owner, subject: this.threading.subject, text}
  }

  async raw(): Promise<Buffer> {
    const {default: MailComposer} = await import('nodemailer/lib/mail-composer')
    const {id, owner} = this.place
    const {to = owner, cc, text, html, attachments, headers, date = this.place.date} = this.mail
    const fields = {from: this.from, to, cc, text, html, attachments, headers, date: new Date(date), ...this.threading}
    const composed = await new MailComposer({...fields, baseBoundary: id, newline: 'windows'}).compile().build()
    return Buffer.concat([Buffer.from(this.traceHeaders()), composed])
  }

  private get from(): string {
    return this.mail.from ?? 'Sender <sender@example.org>'
  }

  private header(name: string): string | undefined {
    return Object.entries(this.mail.headers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1]
  }

  /** What Google's servers put on top of a mail, then the signature that the sender's server put there. */
  private traceHeaders(): string {
    const {verified = true} = this.mail
    if (verified === null) return ''
    const sender = parseAddresses(this.from)[0]?.address ?? 'unknown@example.org'
    const domain = sender.slice(sender.lastIndexOf('@') + 1)
    const signed = ['from:to:subject:date:message-id', ...Object.keys(this.mail.headers ?? {})].join(':').toLowerCase()
    const lines = [
      `Delivered-To: ${this.place.owner}`,
      `Received: from mail.${domain} ([192.0.2.1]) by mx.google.com with ESMTPS id ${this.place.id};`,
      `        ${new Date(this.place.date).toUTCString()}`,
      'Authentication-Results: mx.google.com;',
      ...(verified ? passing(sender, domain, signed) : failing(sender, domain)),
    ]
    return `${lines.join('\r\n')}\r\n`
  }
}

function passing(sender: string, domain: string, signedHeaders: string): string[] {
  return [
    `       dkim=pass header.i=@${domain} header.s=s1 header.b=U2FuZGJv;`,
    `       spf=pass (google.com: domain of ${sender} designates 192.0.2.1 as permitted sender) smtp.mailfrom=${sender};`,
    `       dmarc=pass (p=NONE sp=NONE dis=NONE) header.from=${domain}`,
    `DKIM-Signature: v=1; a=rsa-sha256; c=relaxed/relaxed; d=${domain}; s=s1;`,
    `        h=${signedHeaders};`,
    '        bh=U2FuZGJveCBib2R5IGhhc2g=; b=U2FuZGJveCBzaWduYXR1cmU=',
  ]
}

function failing(sender: string, domain: string): string[] {
  return [
    `       spf=fail (google.com: domain of ${sender} does not designate 192.0.2.1 as permitted sender) smtp.mailfrom=${sender};`,
    `       dmarc=fail (p=NONE sp=NONE dis=NONE) header.from=${domain}`,
  ]
}
