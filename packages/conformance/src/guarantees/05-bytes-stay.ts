import { fixed, type Message, publish } from '@redeliver/core';
import { expect } from 'vitest';
import { fail } from '../handlers.ts';
import type { Scenarios } from '../scenario.ts';

const hex = (bytes: Uint8Array | null | undefined) => Buffer.from(bytes ?? []).toString('hex');

/** A copy of all that a hop must keep. */
function contentOf({ body, key, headers }: { body: Uint8Array | null; key?: unknown; headers?: object | undefined }) {
  return { body: hex(body), key, headers: { ...headers } };
}

/** Overwrites whatever can be reached and written, two levels down. */
function vandalise(target: object, depth = 0): void {
  if (target instanceof Uint8Array) return void target.fill(0x58);
  for (const [name, value] of Object.entries(target)) {
    if (typeof value === 'object' && value !== null && depth < 2) vandalise(value, depth + 1);
    Reflect.set(target, name, null);
  }
}

export const bytesStay: Scenarios = {
  async 'keeps any body, key and headers through three retries, the dead-letter queue and a redrive'(trial) {
    const group = await trial.subscribe({ attempts: 4 });
    const many = Object.fromEntries(Array.from({ length: 15 }, (_, index) => [`h${index}`, `${index}`]));
    const sent: { key: string; body: Uint8Array; headers: Record<string, string> }[] = [
      { key: 'binary', body: Uint8Array.from({ length: 256 }, (_, byte) => 255 - byte), headers: { tenant: 'acme' } },
      { key: 'empty', body: new Uint8Array(), headers: { blank: '' } },
      { key: 'controls', body: Buffer.from('\ufeff\0\x1b\r\n\uffff '), headers: { lines: 'a\r\nb\0c' } },
      { key: 'ключ с пробелом', body: Buffer.from('héllo 🌍'), headers: { 'Näme with space': '世界 🌍', length: '3' } },
      { key: 'many', body: Buffer.from('{ "a" :  1.0 }'), headers: many },
    ];
    const seen: (ReturnType<typeof contentOf> & { id: string })[] = [];
    await publish(trial.broker, group.subscription.source, sent);
    await group.consume((_name, _context, message) => {
      seen.push({ ...contentOf(message), id: message.id });
      if (seen.filter(({ key }) => key === message.key).length <= 4) fail();
    });
    await group.ended(sent.length);
    const letters = await group.list();
    await group.deadLetters.redrive();
    await group.ended(2 * sent.length);

    expect(letters).toHaveLength(sent.length);
    for (const message of sent) {
      const letter = letters.find(({ key }) => key === message.key);
      expect(letter && contentOf(letter), `the dead letter of ${message.key}`).toEqual(contentOf(message));
      expect(seen.filter(({ key }) => key === message.key)).toEqual(
        Array(5).fill({ ...contentOf(message), id: letter?.id }),
      );
    }
  },

  async "takes a plain producer's message, and leaves a dead letter that a plain consumer can read"(trial) {
    const group = await trial.subscribe();
    const headers = { tenant: 'acme', trace: '00-ab-01' };
    const plain = { body: Buffer.from('{"order": "é🌍"}'), headers };
    // An envelope that cannot be read must not stop a message or change its budget.
    const forged = { body: Buffer.from('forged'), headers: { ...headers, redeliver: '{"attempt":99' } };
    const seen: unknown[] = [];
    await trial.harness.bare.publish(group.subscription, [plain, forged]);
    await group.consume((name, _context, message) => {
      if (name !== 'forged') seen.push({ json: message.json(), headers: { ...message.headers } });
      fail();
    });
    await group.ended(2);

    expect(seen).toEqual(Array(3).fill({ json: { order: 'é🌍' }, headers }));
    expect(group.attempts().forged).toEqual([1, 2, 3]);
    const letters = await trial.harness.bare.deadLetters(group.subscription);
    expect(letters.map(({ body }) => hex(body)).sort()).toEqual([hex(forged.body), hex(plain.body)]);
    for (const letter of letters) expect(letter.headers).toMatchObject({ ...headers, redeliver: expect.any(String) });
  },

  async "keeps all that is awkward in the broker's own messages, through retries and a redrive"(trial) {
    const group = await trial.subscribe({ backoff: fixed('1s') });
    const check = await trial.harness.bare.publishAwkward(group.subscription);
    const seen: unknown[] = [];
    await group.consume((_name, _context, { body, key, subject, headers }) => {
      seen.push({ body: hex(body), key, subject, headers: { ...headers } });
      fail();
    });
    await group.ended(1);
    await check();
    group.expectWaits(String(group.runs[0]?.name), [1000, 1000]);
    await group.deadLetters.redrive();
    await group.ended(2);
    await check();

    expect(seen).toEqual(Array(6).fill(seen[0]));
  },

  async 'keeps the message whole whatever a handler does to it'(trial) {
    const group = await trial.subscribe();
    const sent = { body: Buffer.from('original'), key: 'key', headers: { tenant: 'acme' } };
    const seen: unknown[] = [];
    function damage(message: Message): void {
      // Of the client's object only the top: below it may be the client's connection, which is not the message.
      vandalise(Object(message.raw), 2);
      for (const part of [message.body, message.headers]) vandalise(part);
      Reflect.set(message.headers, 'added', 'yes');
      for (const field of ['id', 'body', 'key', 'headers', 'raw']) Reflect.set(message, field, null);
    }
    await publish(trial.broker, group.subscription.source, sent);
    await group.consume((_name, _context, message) => {
      seen.push(contentOf(message));
      damage(message);
      fail();
    });
    await group.ended(1);

    expect(seen).toEqual(Array(3).fill(contentOf(sent)));
    expect((await group.list()).map(contentOf)).toEqual([contentOf(sent)]);
    expect(await group.deadNames()).toEqual(['original']);
  },

  async 'dead-letters the raw bytes of what cannot be decoded, and handles the next message'(trial) {
    const group = await trial.subscribe();
    const decoded: unknown[] = [];
    await group.publish(['{"order":', '{"order":2}']);
    await group.consume((_name, _context, message) => decoded.push(message.json()));
    await group.ended(2);

    expect(decoded).toEqual([{ order: 2 }]);
    expect(await group.deadNames()).toEqual(['{"order":']);
    expect(await group.failures()).toMatchObject({ '{"order":': { reason: 'undecodable', attempts: 1 } });
  },
};
