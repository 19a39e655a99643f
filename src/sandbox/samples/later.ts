import {codeReview, gazette} from './notices.js'
import {PRIYA} from './people.js'
import type {Sample} from './sample.js'

/** Mail that arrives, one by one, while the sandbox runs. */
export const laterSamples: readonly Sample[] = [
  {
    key: 'launch 5',
    answers: 'launch 4',
    from: PRIYA,
    text: 'One more thing, Alex: could you bring the paper samples on Tuesday?\n\nPriya',
    labels: ['INBOX', 'UNREAD', 'IMPORTANT'],
  },
  {
    key: 'later code',
    from: 'Tern Air <account@ternair.example>',
    subject: 'Sign in to Tern Air',
    text: 'Enter this code to sign in: 915377\n\nIt expires in 5 minutes.',
  },
  codeReview('approved', 'Approved: Resize photos on upload (PR #214)', 'Noor approved your pull request.'),
  gazette(43, 'The case for wider margins', 'A thumb needs somewhere to rest.'),
]
