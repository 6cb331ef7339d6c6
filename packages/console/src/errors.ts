/** A request that the console will not carry out. The page shows its message. */
export class RequestError extends Error {
  readonly status: 400 | 401 | 403 | 404 | 409 | 413 | 415;
  readonly code: string;

  constructor(status: RequestError['status'], code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export interface Problem {
  readonly code: string;
  readonly message: string;
}

/** What the page is told of an error. Core's errors have no credentials in them. Any other might, so it is only logged. */
export function problemOf(error: unknown): Problem {
  const { name, code, message } = Object(error);
  if (error instanceof RequestError || name === 'RedeliverError') return { code, message };
  process.emitWarning(error instanceof Error ? error : String(error));
  return { code: 'INTERNAL', message: "The console failed. Its server's log says why." };
}
