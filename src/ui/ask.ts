import prompts from 'prompts'
import {Refusal} from '../common/refusal.js'

type Question = Omit<prompts.PromptObject, 'name'>

/** Asks on standard error, so that `--json` output stays clean. Ctrl-C ends the command. */
export async function ask<T>(question: Question): Promise<T> {
  const {answer} = await prompts({stdout: process.stderr, ...question, name: 'answer'})
  if (answer === undefined) throw new Refusal('CANCELLED', 'cancelled', 'Run the command again when you are ready.')
  return answer
}

export function askPassphrase(message: string = 'Owner passphrase'): Promise<string> {
  return ask({type: 'password', message})
}

export function confirm(message: string, initial: boolean = false): Promise<boolean> {
  return ask({type: 'confirm', message, initial})
}
