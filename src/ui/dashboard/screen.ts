// Lays the dashboard's state out for a terminal of some size.
import type {Dashboard} from './dashboard.js'
import {tabsLine, titleLine, troubleLines} from './header.js'
import {footer} from './keys.js'
import {type Line, paragraph, type Size, type Span, span} from './text.js'
import {inside, type Panel} from './view.js'

export interface Screen {
  top: Line[]
  panels: Panel[]
  sideBySide: boolean
  dialog?: Panel
  bottom: Line[]
}

const SMALLEST: Size = {width: 50, height: 16}
const MIN_BODY_HEIGHT = 3

export function isTooSmall({width, height}: Size): boolean {
  return width < SMALLEST.width || height < SMALLEST.height
}

function topLines(dashboard: Dashboard, width: number): Line[] {
  const {views, view: active, approvals, link, lock} = dashboard
  const tabs = views.map((view) => ({
    view,
    active: view === active,
    count: view === approvals ? approvals.waiting.length : 0,
  }))
  const state = [lock.isLocked ? span('locked ', 'warn') : span('unlocked ', 'dim')]
  const paused =
    link.health?.status === 'paused'
      ? [[span(' PAUSED: the agent has no access. Press p to resume.'.padEnd(width), 'alarm')]]
      : []
  return [titleLine(link, width), tabsLine(tabs, state, width), ...paused, ...troubleLines(link, width)]
}

function status({notice, view, approvals, dialog, help, lock}: Dashboard): Span | undefined {
  if (notice || help) return notice
  const news = approvals.waiting.find(
    ({createdAt, requestedBy}) => requestedBy === 'agent' && createdAt > lock.lastKeyAt,
  )
  if (news && view !== approvals && !dialog) return span(`Press ${approvals.key} to decide: ${news.summary}`, 'alarm')
  const hint = view.hint()
  return dialog && hint?.tone !== 'alarm' ? undefined : hint
}

function bottomLines(dashboard: Dashboard, width: number): Line[] {
  const {text, tone} = status(dashboard) ?? span('')
  const lines = dashboard.notice ? paragraph(text, width - 2, tone).slice(0, 3) : [[span(text, tone)]]
  return [...lines.map((line) => [span(' '), ...line]), footer(dashboard.bindings(), width)]
}

function dialogPanel({dialog}: Dashboard, {width, height}: Size): Panel | undefined {
  if (!dialog) return undefined
  const lines = dialog.lines(inside({width, height}).width).slice(0, Math.max(1, height - MIN_BODY_HEIGHT - 2))
  return {width, height: lines.length + 2, title: [span(dialog.title, 'bold')], lines, urgent: true}
}

export function layOut(dashboard: Dashboard, size: Size): Screen {
  const {width, height} = size
  if (isTooSmall(size)) {
    const text = `The dashboard needs ${SMALLEST.width}×${SMALLEST.height}. Make the window larger, or press Ctrl-C.`
    return {top: paragraph(text, width).slice(0, height), panels: [], sideBySide: false, bottom: []}
  }
  const {view, help} = dashboard
  const top = topLines(dashboard, width)
  const free = height - top.length - bottomLines(dashboard, width).length
  const dialog = dialogPanel(dashboard, {width, height: free})
  const room = {width, height: free - (dialog?.height ?? 0)}
  const panels = help ? [help.panel(view.bindings(), dashboard.globalBindings(), room)] : view.panels(room)
  // The footer comes last, because whether there is anything to scroll is known only now.
  return {top, panels, sideBySide: panels[0]?.height === room.height, dialog, bottom: bottomLines(dashboard, width)}
}
