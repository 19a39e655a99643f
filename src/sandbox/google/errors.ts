/** An error reply. On OAuth's endpoints `reason` is the `error` field, such as `invalid_grant`. */
export interface Failure {
  status: number
  reason?: string
  message?: string
}

export class GoogleError extends Error implements Failure {
  constructor(
    readonly status: number,
    readonly reason: string,
    message: string,
  ) {
    super(message)
  }
}

const statusNames: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  503: 'UNAVAILABLE',
}

export function notFound(message = 'Requested entity was not found.'): GoogleError {
  return new GoogleError(404, 'notFound', message)
}

export function invalid(message: string): GoogleError {
  return new GoogleError(400, 'invalidArgument', message)
}

export function apiErrorBody({status, reason = 'backendError', message = reason}: Failure): object {
  const domain = /limitExceeded/i.test(reason) ? 'usageLimits' : 'global'
  const name = status === 409 ? (reason === 'aborted' ? 'ABORTED' : 'ALREADY_EXISTS') : statusNames[status]
  return {error: {code: status, message, errors: [{message, domain, reason}], status: name}}
}

export function oauthErrorBody({reason = 'internal_failure', message = reason}: Failure): object {
  return {error: reason, error_description: message}
}
