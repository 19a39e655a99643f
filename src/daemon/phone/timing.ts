/** Every wait of the phone channels, in milliseconds. */
export const timing = {
  /** Both services allow about one message a second in a chat. */
  betweenWrites: 1100,
  /** Telegram allows 20 a minute in a group. */
  betweenGroupWrites: 3100,
  /** A card that changed has no buttons for this long, so that a tap meant for the old text lands on nothing. */
  beforeButtons: 2000,
  firstRetry: 500,
  longestRetry: 60_000,
  /** Slack allows an app few new connections a minute. */
  betweenConnections: 5000,
  beforeOutageAlert: 120_000,
  /** An alert that comes back within this time, as one does after a restart, rings no phone again. */
  beforeResolved: 300_000,
  betweenClockChecks: 60_000,
  call: 15_000,
  pairing: 600_000,
}

export function retryDelay(failures: number): number {
  return Math.min(timing.firstRetry * 2 ** (failures - 1), timing.longestRetry)
}
