import {type Line, type Size, shortTime, span, spread} from '../text.js'

const BARS = ' ▁▂▃▄▅▆▇█'
const STEPS_MINUTES = [1, 2, 5, 10, 15, 30, 60]

export interface Moment {
  time: number
  refused: boolean
}

/** Bars of requests over time, ending now, with a line of times beneath. A bar that holds a refusal is red. */
export function chart(moments: Moment[], {width, height}: Size, now: number): Line[] {
  const oldest = moments.reduce((least, {time}) => Math.min(least, time), now)
  const minutes = STEPS_MINUTES.find((step) => step * 60_000 * (width - 1) >= now - oldest) ?? 60
  const first = Math.floor(now / (minutes * 60_000)) - width + 1
  const bars = Array.from({length: width}, () => ({count: 0, refused: false}))
  for (const {time, refused} of moments) {
    const bar = bars[Math.floor(time / (minutes * 60_000)) - first]
    if (bar) Object.assign(bar, {count: bar.count + 1, refused: bar.refused || refused})
  }
  const peak = Math.max(1, ...bars.map(({count}) => count))
  const rows = Array.from({length: height - 1}, (_, row): Line => {
    const below = height - 2 - row
    return bars.map(({count, refused}) => {
      const eighths = Math.ceil((count / peak) * (height - 1) * 8) - below * 8
      if (count === 0) return span(below === 0 ? '·' : ' ', 'dim')
      return span(BARS[Math.max(0, Math.min(8, eighths))] ?? '', refused ? 'bad' : 'accent')
    })
  })
  const refusals = moments.filter(({refused}) => refused).length
  const caption = `${moments.length} in all, ${refusals} refused · at most ${peak} in ${minutes} min · now`
  return [...rows, spread([span(shortTime(first * minutes * 60_000), 'dim')], [span(caption, 'dim')], width)]
}
