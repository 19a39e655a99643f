import {execFile} from 'node:child_process'
import {sudoProgram} from '../../common/as-user.js'
import {Refusal} from '../../common/refusal.js'

/** Runs one command as root and gives its output. sudo asks for its password on the terminal itself. */
export function sudo(command: string[], input = ''): Promise<string> {
  const [file = '', ...args] = process.getuid?.() === 0 ? command : [sudoProgram(), '--', ...command]
  return new Promise((resolve, reject) => {
    const child = execFile(file, args, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      const cause = stderr.trim().slice(-300) || `${file} ended with ${error.code}`
      reject(new Refusal('DENIED', `root's part failed: ${cause}`, 'Check that you may use sudo, and import again.'))
    })
    child.stdin?.on('error', () => {}).end(input)
  })
}
