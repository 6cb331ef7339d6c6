import { DeadLetter } from '@redeliver/core';
import { expect } from 'vitest';
import type { Group } from './group.ts';
import { keyOf, nameOf } from './messages.ts';

/** Stores a dead letter of each name, whose key and id follow from it. */
export async function storeLetters(group: Group, names: readonly string[]): Promise<void> {
  const { source, group: name } = group.subscription;
  const error = { name: 'Error', code: 'DOWN', message: 'gateway down' };
  const times = { publishedAt: Date.now() - 2000, failedAt: Date.now() - 1000 };
  const failure = { reason: 'exhausted', attempts: 3, error, source, group: name, redrives: 0, ...times } as const;
  const letters = names.map(
    (id) => new DeadLetter({ id, body: Buffer.from(id), key: keyOf(id), headers: {} }, failure),
  );
  expect(await group.deadLetters.import(letters)).toMatchObject({ moved: names.length, complete: true });
}

export async function namesIn(messages: AsyncIterable<{ readonly body: Buffer }>): Promise<string[]> {
  const names: string[] = [];
  for await (const { body } of messages) names.push(nameOf(body));
  return names.sort();
}

export const edited = ({ content, failure }: DeadLetter, body: string): DeadLetter =>
  new DeadLetter({ ...content, body: Buffer.from(body) }, failure);
