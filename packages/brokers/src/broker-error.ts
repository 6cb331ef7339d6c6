export type BrokerErrorCode =
  'UNKNOWN_BROKER' | 'INVALID_OPTION' | 'MISSING_PREREQUISITE' | 'DOWNLOAD_FAILED' | 'START_FAILED' | 'STOPPED';

/** A broker could not be run. The message has the value at fault and the fix. */
export class BrokerError extends Error {
  override readonly name = 'BrokerError';
  readonly code: BrokerErrorCode;

  constructor(code: BrokerErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The end of a program's output, which is where it says why it failed. */
export function lastLines(output: string): string {
  return output.trimEnd().split('\n').slice(-30).join('\n');
}
