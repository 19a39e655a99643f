import {page, type Sample} from './sample.js'

export function gazette(issue: number, subject: string, story: string): Sample {
  return {
    key: `gazette ${issue}`,
    from: 'The Type Gazette <news@typegazette.example>',
    subject,
    html: page(`<h1>The Type Gazette, issue ${issue}</h1>
<p>${story}</p>
<p><a href="https://click.typegazette.example/c/eyJyIjoiYWxleCIsImkiOjQyfQ7Hq2xLm9Pz${issue}">Read the story</a></p>
<p><a href="https://typegazette.example/unsubscribe/u7Kq2mX9vB4nR8tLw3Zc">Unsubscribe</a></p>`),
    headers: {
      'List-Id': 'The Type Gazette <weekly.typegazette.example>',
      'List-Unsubscribe': '<https://typegazette.example/unsubscribe/u7Kq2mX9vB4nR8tLw3Zc>',
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
      Precedence: 'bulk',
    },
    labels: ['INBOX', 'UNREAD', 'CATEGORY_PROMOTIONS'],
  }
}

export function codeReview(key: string, subject: string, text: string): Sample {
  return {
    key,
    from: 'Forge <notifications@forge.example>',
    subject: `[studio/catalogue] ${subject}`,
    text: `${text}\n\nhttps://forge.example/studio/catalogue/pull/214\n\nYou are receiving this because you opened the pull request.`,
    headers: {'List-Id': 'studio/catalogue <catalogue.studio.forge.example>', Precedence: 'list'},
    labels: ['INBOX', 'UNREAD', 'CATEGORY_UPDATES'],
  }
}

export const notices: Sample[] = [
  {
    ...gazette(40, 'Why old maps are easy to read', 'Engravers spaced their letters by the land beneath.'),
    hoursAgo: 340,
  },
  {...gazette(41, 'A short history of the ampersand', 'It began as two letters, written in a hurry.'), hoursAgo: 172},
  {...gazette(42, 'Five typefaces for small screens', 'Open shapes matter more than size.'), hoursAgo: 4},
  {
    key: 'allotments',
    hoursAgo: 58,
    from: 'Canal Street Allotments <list@allotments.example>',
    subject: 'Seed swap and water rota',
    text: 'The seed swap is on Sunday, in the big shed. The new water rota is pinned to the gate.',
    headers: {
      'List-Id': '<members.allotments.example>',
      'List-Unsubscribe': '<mailto:leave@allotments.example?subject=unsubscribe>',
      Precedence: 'list',
    },
    labels: ['INBOX', 'CATEGORY_FORUMS'],
  },
  {
    key: 'sale',
    hoursAgo: 20,
    from: 'Paper & Pine <offers@paperandpine.example>',
    subject: '20% off notebooks this weekend',
    html: page('<h1>The notebook sale</h1><p>Every notebook is 20% off until Sunday.</p>'),
    headers: {
      'List-Unsubscribe': '<https://paperandpine.example/leave/Vb4TzR8wLc3NdY6p>, <mailto:leave@paperandpine.example>',
      'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
    },
    labels: ['INBOX', 'UNREAD', 'CATEGORY_PROMOTIONS'],
  },
  {
    ...codeReview(
      'build failed',
      'Build failed: Resize photos on upload (PR #214)',
      'Two tests failed in commit 4f2a9c1.',
    ),
    hoursAgo: 3,
  },
]
