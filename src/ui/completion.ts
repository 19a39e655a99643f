// Shell completion, written out from oclif's manifest so that pressing Tab starts no program.
import type {Command, Config} from '@oclif/core'

export const shells = ['bash', 'zsh', 'fish'] as const

type Word = [word: string, meaning: string]

/** What may follow each of: some command words, such as `mail search`; or those and a flag, as `records --format`. */
type Followers = Map<string, Word[]>

function choices(options: readonly string[] = []): Word[] {
  return options.map((option) => [option, ''])
}

function followersOf({commands, topics}: Pick<Config, 'commands' | 'topics'>): Followers {
  const followers: Followers = new Map([
    [
      '',
      [
        ['--help', 'Show help.'],
        ['--version', 'Show the version.'],
      ],
    ],
  ])
  const add = (after: string, words: Word[]): void =>
    void followers.set(after, [...(followers.get(after) ?? []), ...words])
  const shown = commands.filter(({hidden}) => !hidden)
  for (const {name, description = ''} of topics.filter(({name}) => shown.some(({id}) => id.startsWith(`${name}:`))))
    add('', [[name, description]])
  for (const command of shown) {
    const words = command.id.split(':')
    add(words.slice(0, -1).join(' '), [[words.at(-1) ?? '', command.summary ?? '']])
    for (const [after, next] of ownWords(command, words.join(' '))) add(after, next)
  }
  return followers
}

/** A flag that takes a free value has no followers, so the shell offers files. */
function ownWords({flags, args}: Command.Loadable, path: string): [string, Word[]][] {
  const all = Object.values(flags).filter(({hidden}) => !hidden)
  const names = all.map(({name, summary, description}): Word => [`--${name}`, summary ?? description ?? ''])
  return [
    [path, [...Object.values(args).flatMap(({options}) => choices(options)), ...names, ['--help', 'Show help.']]],
    ...all.flatMap((flag): [string, Word[]][] =>
      flag.type === 'option' ? [[`${path} --${flag.name}`, choices(flag.options)]] : [],
    ),
  ]
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

function commandPaths(followers: Followers): string[] {
  return [...followers.keys()].filter((path) => path && !path.includes('--')).map(quoted)
}

/** Sets `found` to what may come next. Bash and zsh share it; `$@` is the words before the cursor. */
function lookUp(followers: Followers, format: (word: Word) => string): string {
  const cases = [...followers].map(
    ([after, words]) => `    ${quoted(after)}) found=(${words.map(format).map(quoted).join(' ')}) ;;`,
  )
  return `_postmaster_after() {
  case $1 in
${cases.join('\n')}
    *) return 1 ;;
  esac
}
_postmaster_next() {
  local at='' word last=''
  for word in "$@"; do
    case \${at:+$at }$word in ${commandPaths(followers).join('|')}) at=\${at:+$at }$word ;; esac
    last=$word
  done
  [[ $last == --* ]] && _postmaster_after "$at $last" || _postmaster_after "$at"
}`
}

function bash(followers: Followers): string {
  return `${lookUp(followers, ([word]) => word)}
_postmaster() {
  local found=()
  _postmaster_next "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=($(compgen -W "\${found[*]}" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _postmaster postmaster
`
}

function zsh(followers: Followers): string {
  return `${lookUp(followers, ([word, meaning]) => (meaning ? `${word}:${meaning}` : word))}
_postmaster() {
  local -a found
  _postmaster_next "\${(@)words[2,CURRENT-1]}"
  _describe postmaster found || _files
}
compdef _postmaster postmaster
`
}

function fish(followers: Followers): string {
  const printing = (words: Word[]): string =>
    words.length > 0
      ? `printf '%s\\t%s\\n' ${words.flat().map(quoted).join(' ')}`
      : '__fish_complete_path (commandline -ct)'
  const cases = [...followers].map(([after, words]) => `    case ${quoted(after)}\n      ${printing(words)}`)
  return `function __postmaster_next
  set -l at ''
  set -l words (commandline -opc)
  for word in $words[2..]
    set -l longer (string trim -- "$at $word")
    contains -- "$longer" ${commandPaths(followers).join(' ')}; and set at $longer
  end
  contains -- "$at $words[-1]" ${[...followers.keys()]
    .filter((path) => path.includes('--'))
    .map(quoted)
    .join(' ')}; and set at "$at $words[-1]"
  switch "$at"
${cases.join('\n')}
  end
end
complete -c postmaster -f -a '(__postmaster_next)'
complete -c postmaster -F -n '__fish_seen_subcommand_from preview import'
`
}

export function completionScript(shell: (typeof shells)[number], config: Pick<Config, 'commands' | 'topics'>): string {
  return {bash, zsh, fish}[shell](followersOf(config))
}
