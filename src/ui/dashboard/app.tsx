import {Box, Text, useInput, useStdout} from 'ink'
import {type ReactElement, useEffect, useSyncExternalStore} from 'react'
import type {Dashboard} from './dashboard.js'
import {keysOf} from './keys.js'
import {isTooSmall, layOut} from './screen.js'
import {type Line, type Size, span, type Tone, widthOf} from './text.js'
import {styled, type Theme} from './theme.js'
import {inside, type Panel} from './view.js'

function Lines({lines, width, theme}: {lines: Line[]; width: number; theme: Theme}): ReactElement[] {
  return lines.map((line, row) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a line is identified by its row
    <Text key={row} wrap="truncate">
      {styled(line, width, theme) || ' '}
    </Text>
  ))
}

function edges({title, note, width, open}: Panel, tone: Tone, theme: Theme): [string, string] {
  const [topLeft, topRight, bottomLeft, bottomRight] = open ? '────' : '╭╮╰╯'
  const rule = (cells: number): string => '─'.repeat(Math.max(0, cells))
  const heading = styled(title, width - 6, theme)
  const foot = note ? ` ${note} ` : ''
  return [
    `${theme[tone](`${topLeft}─`)} ${heading} ${theme[tone](`${rule(width - 6 - widthOf(title))}─${topRight}`)}`,
    styled([span(`${bottomLeft}${rule(width - 3 - foot.length)}${foot}─${bottomRight}`, tone)], width, theme),
  ]
}

function Frame({panel, theme}: {panel: Panel; theme: Theme}): ReactElement {
  const {width, height, open, urgent, lines, onShown} = panel
  const tone = urgent ? 'warn' : 'dim'
  const [top, bottom] = edges(panel, tone, theme)
  const side = open ? null : <Text>{Array.from({length: height - 2}, () => theme[tone]('│')).join('\n')}</Text>
  const room = open ? width : inside(panel).width
  useEffect(() => onShown?.())
  return (
    <Box flexDirection="column" width={width} height={height} flexShrink={0}>
      <Text wrap="truncate">{top}</Text>
      <Box height={height - 2} columnGap={1}>
        {side}
        <Box flexDirection="column" width={room} flexShrink={0}>
          <Lines lines={lines.slice(0, height - 2)} width={room} theme={theme} />
        </Box>
        {side}
      </Box>
      <Text wrap="truncate">{bottom}</Text>
    </Box>
  )
}

/** The terminal's size. The caller is drawn again when that or the dashboard changes, before any later key is read. */
function useScreen(dashboard: Dashboard): Size {
  const {stdout} = useStdout()
  useSyncExternalStore(dashboard.subscribe, () => dashboard.revision)
  useEffect(() => {
    const redraw = (): void => dashboard.draw()
    stdout.on('resize', redraw)
    return () => void stdout.off('resize', redraw)
  }, [dashboard, stdout])
  return {width: stdout.columns || 80, height: stdout.rows || 24}
}

export function App({dashboard, theme}: {dashboard: Dashboard; theme: Theme}): ReactElement {
  const size = useScreen(dashboard)
  useInput((input, key) => dashboard.press(keysOf(input, key).filter((name) => !isTooSmall(size) || name === 'ctrl-c')))
  const {top, panels, sideBySide, dialog, bottom} = layOut(dashboard, size)
  return (
    <Box flexDirection="column" {...size}>
      <Lines lines={top} width={size.width} theme={theme} />
      <Box flexDirection={sideBySide ? 'row' : 'column'} flexShrink={0}>
        {panels.map((panel, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a panel is identified by its place
          <Frame key={place} panel={panel} theme={theme} />
        ))}
      </Box>
      {dialog && <Frame panel={dialog} theme={theme} />}
      <Lines lines={bottom} width={size.width} theme={theme} />
    </Box>
  )
}
