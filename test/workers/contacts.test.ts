import {expect, test} from 'vitest'
import {readSignature} from '../../src/mail/extract/signature.js'
import {scrubbed} from './mail.js'

test.each([
  [
    'Petra Vogel <vogel@lindner.example>',
    'Anbei.\n\nMit freundlichen Grüßen\ni. A. Petra Vogel\nProjektleiterin\nLindner Bau GmbH\nTelefon 0711 123456-12',
    'Petra Vogel|Projektleiterin|Lindner Bau GmbH|0711 123456-12|',
  ],
  [
    'Dana Reyes <dana@northwind.example>',
    'See you then.\n\nBest,\nDana\n\nDana Reyes\nHead of Operations\nNorthwind Traders\nT: +1 (415) 555-0134 | F: +1 415 555 0135\nM: +1 415 555 0199',
    'Dana Reyes|Head of Operations|Northwind Traders|+1 (415) 555-0134|+1 415 555 0199',
  ],
  [
    '"Okoye, Sam" <sam@mail.example>',
    'Done.\n-- \nSam Okoye | Senior Engineer | Lumen Labs, Inc.\n020 7946 0018',
    'Sam Okoye|Senior Engineer|Lumen Labs, Inc.|020 7946 0018|',
  ],
  [
    'Jonas Weber <j@weber-bau.example>',
    'Anbei.\n\nMit freundlichen Grüßen\n\nDr. Jonas Weber\nGeschäftsführer\nWeber Bau GmbH\nHauptstraße 12, 10115 Berlin\nTel.: 030 / 1234567-0\nFax: 030 / 1234567-9\nUSt-IdNr. DE 123456789',
    'Dr. Jonas Weber|Geschäftsführer|Weber Bau GmbH|030 / 1234567-0|',
  ],
  [
    'Claire Petit <c@atelier.example>',
    'Merci.\n\nCordialement,\nClaire Petit\nResponsable marketing chez Atelier Nord\nPortable : 06 39 98 12 34',
    'Claire Petit|Responsable marketing|Atelier Nord|06 39 98 12 34|06 39 98 12 34',
  ],
  [
    'Robert Lind <rl@mail.example>',
    'Yes.\n\nThanks,\nBob Lind, CFO, Harbor Group\n555-010-4477 (cell)',
    'Bob Lind|CFO|Harbor Group|555-010-4477|555-010-4477',
  ],
  [
    'ines@sol.example',
    'Vale.\n\nSaludos,\nInés Mora\nDirectora comercial\nSol S.L.\nTel. +34 600 000 000',
    'Inés Mora|Directora comercial|Sol S.L.|+34 600 000 000|',
  ],
  [
    '山田 太郎 <y@sakura.example>',
    '資料を送ります。\n\n株式会社さくら\n営業部 部長\n山田 太郎\n電話：03-1234-5678',
    '山田 太郎|営業部 部長|株式会社さくら|03-1234-5678|',
  ],
  [
    'Dana Reyes <dana@northwind.example>',
    'Call the plumber on 415 555 0100.\n\nDana\n\nSent from my phone',
    'Dana Reyes||||',
  ],
  [
    'Dana Reyes <dana@northwind.example>',
    'Agreed.\n\nOn Mon, 1 Mar 2027, Sam Okoye <s@x.example> wrote:\n> Hi\n> Dana Reyes\n> CEO\n> +1 415 555 0100',
    'Dana Reyes||||',
  ],
  ['Dana Reyes <dana@northwind.example>', 'Try him:\n\nSam Okoye\nCEO\n+1 415 555 0100', 'Dana Reyes||||'],
])('%s: %j', async (from, body, expected) => {
  const {name, title, company, phone, mobile} = readSignature(await scrubbed({from, body}))
  expect([name, title, company, phone, mobile].join('|')).toBe(expected)
})
