// Passwords in command lines, where an option names them and no word does.
import type {Passage} from './passage.js'
import type {Range} from './ranges.js'

const VALUE = String.raw`("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s\ufffc$<-][^\s\ufffc]{2,199})`
/** Each pattern ends with the value. A bare `-p` is as often a port, so it needs a user beside it. */
const OPTIONS = [
  ' --?(?:[a-z]{1,12}-)?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|api-?key)[= ]',
  String.raw` (?:-[uU]|--(?:proxy-)?user|--auth|-a(?<=\bhttps? [^\n]{0,120}))[= ]?["']?[\w.@\\\ufffc-]{1,80}[:%]`,
  String.raw` -[pPw](?<=(?: -[uUD]| --user|\b(?:sshpass|mysql\w{0,5}|mariadb|(?:un)?(?:zip|rar)|7z|login)\b)[^\n&|;]{0,120} -[pPw]) ?(?!\d{1,5}(?:[\s:]|$))`,
  String.raw` -a(?<=redis-cli[^\n]{0,120}) `,
  String.raw` /(?:user|u):[\w.@\\\ufffc-]{1,80} (?![/*])`,
  ' (?:IDENTIFIED BY|identified by|-pass(?:in|out)? pass:) ?',
]
const COMMAND_PASSWORD = new RegExp(`(?:${OPTIONS.join('|')})${VALUE}`, 'g')
/** Plain prose about an option, or a person "identified by" something. */
const PROSE = /^ (?:identified by [^"']|\S+ (?:option|flag|switch|argument|parameter|and|the|for)\b)/

export function commandPasswords(passage: Passage): Range[] {
  if (!/ -[a-zA-Z-]| \/u(?:ser)?:|identified by/i.test(passage.shapes)) return []
  return Array.from(passage.shapes.matchAll(COMMAND_PASSWORD))
    .filter(([whole]) => !PROSE.test(whole))
    .map(({0: whole, 1: value = '', index}) => ({
      start: index + whole.length - value.length,
      end: index + whole.length,
    }))
}
