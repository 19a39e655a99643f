const prefix = 'https://www.googleapis.com/auth/'

export const scopes = {
  readonly: `${prefix}gmail.readonly`,
  compose: `${prefix}gmail.compose`,
  labels: `${prefix}gmail.labels`,
  modify: `${prefix}gmail.modify`,
  full: 'https://mail.google.com/',
  pubsub: `${prefix}pubsub`,
  cloud: `${prefix}cloud-platform`,
} as const

/** For each kind of call, the scopes of which a token needs one. */
export const accepted = {
  read: [scopes.readonly, scopes.modify, scopes.full],
  readDrafts: [scopes.readonly, scopes.compose, scopes.modify, scopes.full],
  readLabels: [scopes.readonly, scopes.labels, scopes.modify, scopes.full],
  compose: [scopes.compose, scopes.modify, scopes.full],
  defineLabels: [scopes.labels, scopes.modify, scopes.full],
  modify: [scopes.modify, scopes.full],
  destroy: [scopes.full],
  pubsub: [scopes.pubsub, scopes.cloud],
} as const

export type Access = keyof typeof accepted
