// Gets the owner an OAuth client of their own.
import type {GoogleClient} from '../../client/wire/areas/accounts.js'
import {isRefusal} from '../../common/refusal.js'
import {ask} from '../ask.js'
import {downloadedClient, readClient} from './client-file.js'
import {line, numbered, refused, say} from './say.js'
import {PUBLISH_URL} from './sign-in.js'

const CONSOLE = 'https://console.cloud.google.com'

export function explainGoogleCloud(): void {
  say('Google lets a program in only through an app of your own. It is free and takes about five minutes:')
  line()
  numbered([
    `Create a project, with any name:\n${CONSOLE}/projectcreate`,
    `Enable the Gmail API in it:\n${CONSOLE}/apis/library/gmail.googleapis.com`,
    `Choose Get started, name the app, and pick External (or Internal, on Google Workspace):\n${CONSOLE}/auth/overview`,
    `If External, choose Publish app. Left in Testing, Google ends your sign-in after 7 days. You need no verification:\n${PUBLISH_URL}`,
    `Create a client of the type Desktop app, and choose Download JSON:\n${CONSOLE}/auth/clients/create`,
  ])
  line()
}

export async function askClient(): Promise<GoogleClient> {
  say("Type the file's path, drag it here, or paste what is in it.")
  for (;;) {
    const initial = downloadedClient()
    const typed = await ask<string>({type: 'text', message: 'Client file', initial})
    try {
      // The file may have been downloaded while the question waited.
      return readClient(typed.trim() || (downloadedClient() ?? ''))
    } catch (error) {
      if (!isRefusal(error)) throw error
      refused(error)
    }
  }
}
