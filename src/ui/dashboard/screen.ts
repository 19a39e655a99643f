// Lays the dashboard's state out for a terminal of some size.
import type {Approval} from '../../client/wire/approval.js'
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

/** A request that the agent has made since the last key, while the owner is looking elsewhere. */
function news({view, approvals, dialog, lock}: Dashboard): Span | undefined {
  const isNew = ({createdAt, requestedBy}: Approval): boolean => requestedBy === 'agent' && createdAt > lock.lastKeyAt
  const request = view === approvals || dialog ? undefined : approvals.waiting.find(isNew)
  return request && span(`Press ${approvals.key} to decide: ${request.summary}`, 'alarm')
}

function status(dashboard: Dashboard): Span | undefined {
  const {notice, view, dialog, help} = dashboard
  if (help || notice?.tone === 'bad') return notice
  const hint = view.hint()
  return news(dashboard) ?? notice ?? (dialog && hint?.tone !== 'alarm' ? undefined : hint)
}

function bottomLines(dashboard: Dashboard, width: number): Line[] {
  const shown = status(dashboard) ?? span('')
  const lines = shown === dashboard.notice ? paragraph(shown.text, width - 2, shown.tone).slice(0, 3) : [[shown]]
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
