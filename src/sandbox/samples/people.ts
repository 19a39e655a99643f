import {ALIAS, type Sample} from './sample.js'

export const PRIYA = 'Priya Raman <priya@harborlight.example>'
const TOMAS = 'Tomás Ferreira <tomas@oakmill.example>'
const MEI = 'Mei Lindqvist <mei@northfield.example>'
const OWNER = 'Alex Morgan <owner@example.com>'
const sent = {from: OWNER, labels: ['SENT'], verified: null}

const priyaSignature = 'Priya Raman\nHead of Product\nHarborlight Ltd\n+44 20 7946 0142'
const tomasSignature = '-- \nTomás Ferreira\nOperations Manager | Oakmill Printing\nTel: +1 202 555 0147'

function reply(text: string, to: string, earlier: string): string {
  return `${text}\n\nEarlier this week, ${to} wrote:\n${earlier.replace(/^/gm, '> ')}`
}

const proposal = `Hi Alex,

The board has approved the spring launch. Could your studio take on the site and the printed catalogue? We have 18,000 pounds for both, and would like to go live in ten weeks.

Best,
${priyaSignature}`
const answer = reply(
  'Hi Priya,\n\nGladly. Ten weeks works if the photos are ready by week four. I have copied Tomás, who would print the catalogue.\n\nAlex',
  PRIYA,
  proposal,
)
const printing = reply(
  `Hello both,\n\nWe can print 2,000 copies in eight working days. I would pick the uncoated paper: it costs the same and the photos look warmer.\n\n${tomasSignature}`,
  OWNER,
  answer,
)
const decision = reply(
  `Uncoated it is. Alex, can you confirm the kickoff for Tuesday at 10:00? I need to book the room today.\n\nThanks,\n${priyaSignature}`,
  TOMAS,
  printing,
)

export const people: Sample[] = [
  {
    key: 'launch 1',
    hoursAgo: 76,
    from: PRIYA,
    subject: 'Spring launch',
    text: proposal,
    labels: ['INBOX', 'IMPORTANT'],
  },
  {key: 'launch 2', hoursAgo: 71, answers: 'launch 1', ...sent, to: PRIYA, cc: TOMAS, text: answer},
  {key: 'launch 3', hoursAgo: 50, answers: 'launch 2', from: TOMAS, cc: PRIYA, text: printing, labels: ['INBOX']},
  {
    key: 'launch 4',
    hoursAgo: 0.5,
    answers: 'launch 3',
    from: PRIYA,
    cc: TOMAS,
    text: decision,
    labels: ['INBOX', 'UNREAD', 'IMPORTANT'],
  },
  {
    key: 'contract sent',
    hoursAgo: 150,
    ...sent,
    from: `Alex Morgan <${ALIAS}>`,
    to: MEI,
    subject: 'Our terms for the workshop',
    text: 'Dear Mei,\n\nAs promised: two days, up to twelve people, materials included.\n\nAlex',
  },
  {
    key: 'awaits reply',
    hoursAgo: 98,
    answers: 'contract sent',
    from: MEI,
    to: ALIAS,
    text: 'Dear Alex,\n\nThe terms look fine. Could you do the second week of next month, and could we add three more people?\n\nKind regards,\nMei Lindqvist\nDirector of Learning\nNorthfield University\nPhone: +1 617 555 0183',
    labels: ['INBOX', 'IMPORTANT'],
  },
  {
    key: 'unanswered',
    hoursAgo: 121,
    ...sent,
    to: 'Jonas Weber <jonas@kilnworks.example>',
    subject: 'Quote for the studio shelves',
    text: 'Hi Jonas,\n\nCould you send me a quote for the four oak shelves we measured? I would like to order this month.\n\nThanks,\nAlex',
  },
  {
    key: 'dinner',
    hoursAgo: 5,
    from: 'Sam Okafor <sam@example.org>',
    subject: 'Dinner on Friday?',
    text: 'Alex! The new place by the canal finally has a table: Friday, 19:30. Are you in?\n\nSam',
  },
  {
    key: 'stray key',
    hoursAgo: 8,
    from: 'Noor Haddad <noor@harborlight.example>',
    subject: 'The staging site is up',
    text: 'Hi Alex,\n\nThe staging site has the new catalogue pages. The product grid and the search are done; the basket still shows the old prices, which I will fix tomorrow.\n\nFor the image upload script you will need this in your settings:\n\nAPI_KEY=hl_9fK2mQ7xVb4TzR8wLc3NdY6pHs1GjE5u\n\nTell me if the photos look too dark on your screen.\n\nNoor Haddad\nSoftware Engineer\nHarborlight Ltd\n+44 20 7946 0178',
  },
  {
    key: 'blocked',
    hoursAgo: 30,
    from: 'Riverside Clinic <care@riverside-clinic.example>',
    subject: 'Your test results',
    text: 'Dear Alex Morgan,\n\nYour blood test results are ready. Please call us to talk them through.',
    labels: ['INBOX', 'agent-blocked'],
  },
]
