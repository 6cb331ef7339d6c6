/** A request that the console will not carry out. The page shows its message. */
export class Refusal extends Error {
  readonly status: 400 | 401 | 403 | 404 | 409 | 413 | 415;
  readonly code: string;

  constructor(status: Refusal['status'], code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export interface Problem {
  readonly code: string;
  readonly message: string;
}

/** Core takes credentials out of its own errors. The text of any other stays on the server. */
export function problemOf(error: unknown): Problem {
  const { name, code, message } = Object(error);
  if (error instanceof Refusal || name === 'RedeliverError') return { code, message };
  process.emitWarning(error instanceof Error ? error : String(error));
  return { code: 'INTERNAL', message: "The console failed. Its server's log says why." };
}
