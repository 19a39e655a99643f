interface FlowedLine {
  depth: number
  text: string
}

function parseLine(line: string): FlowedLine {
  const depth = line.search(/[^>]|$/)
  return {depth, text: line.slice(line[depth] === ' ' ? depth + 1 : depth)}
}

/** Joins the soft line breaks of format=flowed text, within one quote depth (RFC 3676, section 4). */
export function unflow(text: string, deleteSpace: boolean): string {
  const out: string[] = []
  let openDepth = -1
  for (const {depth, text: content} of text.split(/\r?\n/).map(parseLine)) {
    const isSignatureMark = content === '-- '
    if (depth !== openDepth || isSignatureMark) out.push('\n', depth > 0 ? `${'>'.repeat(depth)} ` : '')
    const flows = content.endsWith(' ') && !isSignatureMark
    out.push(flows && deleteSpace ? content.slice(0, -1) : content)
    openDepth = flows ? depth : -1
  }
  return out.slice(1).join('')
}
