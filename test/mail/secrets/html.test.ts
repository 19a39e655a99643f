import {expect, test} from 'vitest'
import {htmlToText} from '../../../src/mail/text/html.js'

test.each([
  ['paragraphs', '<h1>A</h1><p>b\n  c<br>d &amp; <i>e</i>f</p>', 'A\n\nb c\nd & ef'],
  ['lists', '<ul><li>a<ol start="3"><li>b<li>c</ol><li>d</ul>', '- a\n  3. b\n  4. c\n- d'],
  [
    'data tables',
    '<table><tr><th>Item<th>Qty<th>Price<tr><td><p>Mug</p><td><td>$4</table>',
    'Item | Qty | Price\nMug | | $4',
  ],
  [
    'label and value rows',
    '<table><tr><td>Total<td>&nbsp;<td><p>$4</p><tr><td>Tax<td>$1</table>',
    'Total | $4\nTax | $1',
  ],
  ['layout tables', '<table><tr><td><p>a</p><p>b</p><td><table><tr><td>c</table></table>', 'a\n\nb\n\nc'],
  ['quotes', 'a<blockquote>b<blockquote>c</blockquote></blockquote>d', 'a\n\n> b\n>\n> > c\n\nd'],
  [
    'Gmail quotes',
    'a<div class="gmail_quote">Al wrote:<blockquote class="gmail_quote">b</blockquote></div>',
    'a\n> Al wrote:\n>\n> b',
  ],
  [
    'links',
    '<a href="https://example.com/a?b=1&amp;c=2">Go</a> <a href="#top">Top</a>',
    'Go <https://example.com/a?b=1&c=2> Top',
  ],
  [
    'links that show their address',
    '<a href="https://example.com/">example.com</a> <a href="mailto:a@b.example">a@b.example</a>',
    'example.com a@b.example',
  ],
  ['preformatted text', '<pre>a\n  b</pre>', 'a\n  b'],
  ['pictures', '<img alt="Map"><img alt="pixel" width="1">', '[Map]'],
])('renders %s', (_, html, text) => {
  expect(htmlToText(html)).toBe(text)
})

test.each([
  '<div style="DISPLAY: none !important"><p style="display:block">x</p></div>',
  '<p style="display:/**/none">x</p>',
  '<p hidden>x</p>',
  '<p style="visibility:hidden">x</p>',
  '<p style="opacity:0">x</p>',
  '<p style="font-size:0">x</p>',
  '<p style="font:1px/1px serif">x</p>',
  '<p style="max-height:0;overflow:hidden">x</p>',
  '<p style="position:absolute;left:-9999px">x</p>',
  '<p style="color:transparent">x</p>',
  '<font color="#FEFEFE">x</font>',
  '<table bgcolor="#123456"><tr><td style="color:rgb(18, 52, 86)">x</table>',
  '<p class="a b">x</p><style>/* c */ p.b, #z {display:none}</style>',
  '<style>.a p b {display:none}</style><div class="a"><div><p><i><b>x</b></i></p></div></div>',
  '<style>div>p.a.b{color:#fff} p{color:#000}</style><div><p class="b a">x</p></div>',
  '<style>#a * {font-size:0}</style><div id="a"><p>x</p></div>',
  '<title>x</title><script>x</script><!-- x --><template>x</template>',
])('drops the hidden text in %s', (html) => {
  expect(htmlToText(`${html}<p>seen</p>`)).toBe('seen')
})

test.each([
  '<style>.a p {display:none}</style><div class="a"></div><p>seen</p>',
  '<style>.a > b {display:none}</style><div class="a"><p><b>seen</b></p></div>',
  '<style>.a .b {display:block} .b {display:none}</style><div class="a"><p class="b">seen</p></div>',
  '<style>p:hover, p + p {display:none}</style><p>seen</p>',
  '<div style="font-size:0"><p style="font-size:14px">seen</p></div>',
  '<div style="visibility:hidden"><p style="visibility:visible">seen</p></div>',
  '<p style="color:#fff;background:#000">seen</p>',
  '<p style="color:#fff;background:url(a.png)">seen</p>',
  '<style>.card .button {background:navy}</style><div class="card"><p class="button" style="color:white">seen</p></div>',
  '<style>@media (max-width:600px) {.wide {display:none}}</style><p class="wide">seen</p>',
  '<style>.menu .b {display:none}</style><p class="b">seen</p>',
  '<p style="height:0;mso-hide:all" aria-hidden="true">seen</p>',
])('keeps the visible text in %s', (html) => {
  expect(htmlToText(html)).toBe('seen')
})
