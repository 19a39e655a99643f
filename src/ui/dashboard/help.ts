import {type Binding, keyName} from './keys.js'
import {Pager} from './pager.js'
import {type Line, paragraph, type Size, span} from './text.js'
import {inside, type Panel} from './view.js'

const KEY_WIDTH = 8

function section(title: string, bindings: Binding[], width: number): Line[] {
  const rows = bindings.flatMap((binding) => {
    const {help, disabled} = binding
    const lines = paragraph(disabled ? `${help}. ${disabled}` : help, width - KEY_WIDTH, disabled ? 'dim' : 'plain')
    return lines.map((line, at) => [
      span((at ? '' : keyName(binding)).padEnd(KEY_WIDTH), disabled ? 'dim' : 'key'),
      ...line,
    ])
  })
  return [[span(title, 'bold')], ...rows]
}

/** The keys of the screen beneath it, from the bindings that handle them. */
export class Help extends Pager {
  panel(here: Binding[], everywhere: Binding[], size: Size): Panel {
    const {width, height} = inside(size)
    const lines = [...section('Here', here, width), [], ...section('Everywhere', everywhere, width)]
    return {...size, title: [span('Keys', 'bold')], ...this.window(lines, height)}
  }
}
