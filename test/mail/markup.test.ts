import {describe, expect, it} from 'vitest'
import {extractMarkup} from '../../src/mail/markup.js'

const script = (json: string) => `<script type="application/ld+json">${json}</script>`
const order = {'@type': 'Order', orderNumber: 'A-1'}

describe('extractMarkup', () => {
  it('flattens arrays and graphs, and a malformed block costs only itself', () => {
    const graph = JSON.stringify([{'@context': 'https://schema.org', '@graph': [order, order]}])
    expect(extractMarkup(script('{"a":') + script(graph) + script('7'))).toEqual([order, order])
  })

  it('reads JSON as templates leave it', () => {
    const json = '//<![CDATA[\n{"@type": "http://schema.org/Order", "name": "two\nlines"}\n//]]>'
    expect(extractMarkup(script(json))).toEqual([{'@type': 'Order', name: 'two lines'}])
  })

  it('gives microdata the shape of JSON-LD', () => {
    const html = `<div itemscope itemtype="http://schema.org/Order">
      <meta itemprop="orderNumber" content="A-1"><link itemprop="orderStatus" href="http://schema.org/OrderDelivered">
      <p itemprop="seller" itemscope itemtype="http://schema.org/Organization"><b itemprop="name">Desks &amp;\n <i>Co</i></b></p>
      <span itemprop="item">Desk</span><span itemprop="item">Lamp</span></div><span itemprop="stray">x</span>`
    expect(extractMarkup(html)).toEqual([
      {
        ...order,
        orderStatus: 'http://schema.org/OrderDelivered',
        seller: {'@type': 'Organization', name: 'Desks & Co'},
        item: ['Desk', 'Lamp'],
      },
    ])
  })

  it('drops keys that could carry text or change a prototype', () => {
    expect(extractMarkup(script('{"__proto__": {"a": 1}, "code 481516": 1, "name": "x"}'))).toEqual([{name: 'x'}])
  })

  it('stays bounded', () => {
    expect(extractMarkup(script(JSON.stringify(order)).repeat(200))).toHaveLength(50)
    expect(
      JSON.stringify(extractMarkup(script(`${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`))).length,
    ).toBeLessThan(200)
    expect(JSON.stringify(extractMarkup('<div itemscope itemprop="a b c">'.repeat(50_000))).length).toBeLessThan(
      100_000,
    )
  })
})
