import {type Binding, keyName} from './keys.js'
import {Pager} from './pager.js'
import {type Line, type Size, span} from './text.js'
import {inside, type Panel} from './view.js'

const KEY_WIDTH = 8

function section(title: string, bindings: Binding[]): Line[] {
  const rows = bindings.map((binding) => [
    span(keyName(binding).padEnd(KEY_WIDTH), binding.disabled ? 'dim' : 'key'),
    span(binding.help, binding.disabled ? 'dim' : 'plain'),
    span(binding.disabled ? `  (${binding.disabled})` : '', 'dim'),
  ])
  return [[span(title, 'bold')], ...rows]
}

/** The keys of the screen beneath it, from the bindings that handle them. */
export class Help extends Pager {
  panel(here: Binding[], everywhere: Binding[], size: Size): Panel {
    const lines = [...section('Here', here), [], ...section('Everywhere', everywhere)]
    return {...size, title: [span('Keys', 'bold')], ...this.window(lines, inside(size).height)}
  }
}
