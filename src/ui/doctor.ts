import chalk from 'chalk'
import type {Finding} from '../client/findings.js'
import {fit} from './table.js'
import {paragraph} from './wizard/say.js'

const CHECK_WIDTH = 13

const marks: Record<Finding['level'], string> = {
  ok: chalk.green('✔'),
  note: chalk.dim('·'),
  warning: chalk.yellow('!'),
  problem: chalk.red('✖'),
}

export function formatFinding({check, level, message, fix}: Finding): string {
  const marker = `${marks[level]} ${chalk.dim(fit(check, CHECK_WIDTH))}`
  return paragraph(fix ? `${message}\n→ ${fix}` : message, marker, CHECK_WIDTH + 3, process.stdout)
}

export function formatFindings(findings: Finding[]): string {
  const counts = (['problem', 'warning'] as const).flatMap((level) => {
    const count = findings.filter((finding) => finding.level === level).length
    return count > 0 ? `${count} ${level}${count > 1 ? 's' : ''}` : []
  })
  return `${findings.map(formatFinding).join('\n')}\n\n${counts.length > 0 ? `${counts.join(' and ')}.` : 'All is well.'}`
}
