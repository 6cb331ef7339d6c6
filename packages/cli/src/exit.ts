import type { ErrorCode } from '@redeliver/core';

/** Scripts depend on these, and docs/cli.md lists them. When several apply, the first here wins. */
export const EXIT = {
  interrupted: 130,
  terminated: 143,
  failed: 1,
  badInput: 2,
  checkFailed: 4,
  incomplete: 3,
  pipeClosed: 141,
} as const;

export type ExitReason = keyof typeof EXIT;

const BAD_INPUT: readonly ErrorCode[] = [
  'INVALID_OPTION',
  'UNKNOWN_OPTION',
  'INVALID_POLICY',
  'INVALID_URL',
  'INVALID_NAME',
  'INVALID_MESSAGE',
  'INVALID_FILE',
  'UNSUPPORTED',
  'WAIT_TOO_LONG',
];

export function exitReasonOf(code: unknown): ExitReason {
  if (code === 'INCOMPLETE') return 'incomplete';
  return BAD_INPUT.includes(code as ErrorCode) ? 'badInput' : 'failed';
}

export function exitCodeOf(reasons: ReadonlySet<ExitReason>): number {
  return Object.entries(EXIT).find(([reason]) => reasons.has(reason as ExitReason))?.[1] ?? 0;
}
