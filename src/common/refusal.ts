/** Every reason Postmaster gives for saying no, with its HTTP status. Agents branch on these codes, so they never change. */
export const refusalStatus = {
  BAD_REQUEST: 400,
  BAD_QUERY: 400,
  BAD_PAGE_TOKEN: 400,
  BAD_ADDRESS: 400,
  BAD_FILE: 400,
  BAD_POLICY: 400,
  WRONG_PASSPHRASE: 401,
  DENIED: 403,
  READ_ONLY: 403,
  ALIAS_NOT_PERMITTED: 403,
  BAD_PROOF: 403,
  TERMINAL_ONLY: 403,
  NOT_FOUND: 404,
  UNKNOWN_ACCOUNT: 404,
  DRAFT_CHANGED: 409,
  NOT_PENDING: 409,
  CONFLICT: 409,
  TOO_LARGE: 413,
  UNREADABLE: 422,
  TOO_MANY_APPROVALS: 429,
  QUOTA_SHORT: 429,
  BUSY: 429,
  INTERNAL: 500,
  GMAIL_REFUSED: 502,
  SERVICE_FAILED: 502,
  GMAIL_UNAVAILABLE: 503,
  SIGN_IN_EXPIRED: 503,
  OUT_OF_SYNC: 503,
  BLOCKED_LABEL_MISSING: 503,
  SEAL_BROKEN: 503,
  PAUSED: 503,
  STORAGE_FAILED: 503,
  NOT_SET_UP: 503,
  NOT_RUNNING: 503,
  ALREADY_RUNNING: 503,
  VAULT_DAMAGED: 503,
  KEYRING_FAILED: 503,
  SIGN_IN_FAILED: 400,
  INSTALL_FAILED: 500,
  NEEDS_TERMINAL: 400,
  CANCELLED: 400,
} as const

export type RefusalCode = keyof typeof refusalStatus

/** The only error whose text is shown to a caller. It names the cause and the next step, and repeats no secret. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly hint: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message)
  }
}

export function isRefusal(error: unknown, ...codes: RefusalCode[]): error is Refusal {
  return error instanceof Refusal && (codes.length === 0 || codes.includes(error.code))
}
