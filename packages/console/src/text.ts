import { StringDecoder } from 'node:string_decoder';
import type { DeadLetter, WaitingRetry } from '@redeliver/core';
import { textsOf } from '@redeliver/core/internal';

type Message = DeadLetter | WaitingRetry;

const PREVIEW_BYTES = 256;

/** What a row shows of a message. */
export interface Brief {
  readonly id: string;
  readonly key: string;
  readonly message: string;
  readonly preview: string;
  readonly attempts: number;
  readonly redrives: number;
}

/** Without half a character at its end. It is a copy, since a slice keeps the whole of its string in memory. */
const startOf = (bytes: Buffer, length: number): string =>
  bytes.length > length ? new StringDecoder().write(bytes.subarray(0, length)) : bytes.toString();
const cut = (text: string, length: number): string =>
  text.length > length ? `${startOf(Buffer.from(text), length)}…` : text;

export function briefOf({ id, key = '', body, failure: { error, attempts, redrives } }: Message): Brief {
  return {
    id,
    key: cut(key, 200),
    message: cut(error?.message ?? '', 200),
    preview: startOf(body, PREVIEW_BYTES),
    attempts,
    redrives,
  };
}

/** What was typed, as a search takes it: pasted text often has a space at its end. */
export const toNeedle = (text = ''): string => text.trim().toLowerCase();

/** All that a search looks at: what `where.text` does, and the id, key and subject. */
export function searchableText(message: Message): string {
  return [message.id, message.key, message.subject, ...textsOf(message).map((part) => part.toString())]
    .join('\n')
    .toLowerCase();
}
