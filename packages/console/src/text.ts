import { StringDecoder } from 'node:string_decoder';
import type { DeadLetter, WaitingRetry } from '@redeliver/core';
import { textsOf } from '@redeliver/core/internal';

type Message = DeadLetter | WaitingRetry;

const PREVIEW_BYTES = 256;

/** What a row shows of a message. */
export interface RowSummary {
  readonly id: string;
  readonly key: string;
  readonly message: string;
  readonly preview: string;
  readonly attempts: number;
  readonly redrives: number;
}

/** Decodes the first bytes, and drops a character that is cut in half. Unlike a string's slice, it retains no more than that. */
const startOf = (bytes: Buffer, length: number): string =>
  bytes.length > length ? new StringDecoder().write(bytes.subarray(0, length)) : bytes.toString();
const cut = (text: string, length: number): string =>
  text.length > length ? `${startOf(Buffer.from(text), length)}…` : text;

export function summaryOf({ id, key = '', body, failure: { error, attempts, redrives } }: Message): RowSummary {
  return {
    id,
    key: cut(key, 200),
    message: cut(error?.message ?? '', 200),
    preview: startOf(body, PREVIEW_BYTES),
    attempts,
    redrives,
  };
}

/** Normalises search text. It is trimmed because pasted text often ends with a space. */
export const toNeedle = (text = ''): string => text.trim().toLowerCase();

/** All that a search looks at: what `where.text` does, and the id, key and subject. */
export function searchableText(message: Message): string {
  return [message.id, message.key, message.subject, ...textsOf(message).map((part) => part.toString())]
    .join('\n')
    .toLowerCase();
}
