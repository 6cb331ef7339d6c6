import { asBuffer } from './bytes.ts';
import type { Key } from './contract/wire.ts';
import { UndecodableError } from './policy/errors.ts';

export const NO_BYTES = Buffer.alloc(0);

export function textOf(bytes: Uint8Array | null): string {
  return asBuffer(bytes ?? NO_BYTES).toString();
}

export function keyText(key: Key | undefined): string | undefined {
  return key instanceof Uint8Array ? textOf(key) : key;
}

/** Bytes that are not UTF-8 are refused, not replaced, and a byte order mark is skipped. */
const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

export function jsonOf(bytes: Uint8Array | null): unknown {
  try {
    return JSON.parse(strictUtf8.decode(bytes ?? NO_BYTES));
  } catch (cause) {
    throw new UndecodableError(`The body is not JSON: ${(cause as Error).message}`, 'malformed', { cause });
  }
}
