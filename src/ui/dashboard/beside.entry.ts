// The dashboard of `serve`. It ends when its parent hangs up.
import {once} from 'node:events'
import {AdminClient} from '../../client/admin.js'
import {homeAt} from '../../common/home.js'
import {refuseDebugging} from '../../common/no-debugging.js'
import type {Start} from './beside.js'
import {Dashboard} from './dashboard.js'
import {loadInk, show} from './show.js'

// As in bin/run.js: without a listener, SIGUSR1 opens Node's inspector.
process.on('SIGUSR1', () => {})

let dashboard: Dashboard | undefined
const hangUp = (): void => (dashboard ? dashboard.quit() : process.exit())
process.on('disconnect', hangUp)
await loadInk()
if (!process.connected) hangUp()
refuseDebugging()

process.send?.('listening')
const [{home, passphrase, options}] = (await once(process, 'message')) as [Start]
dashboard = new Dashboard(await AdminClient.connect(homeAt(home), passphrase), options)
await show(dashboard)
process.exit()
