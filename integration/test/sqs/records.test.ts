import { setMaxListeners } from 'node:events';
import { type Broker, provision } from '@redeliver/core';
import type { Lock } from '@redeliver/core/driver';
import { bind } from '@redeliver/core/internal';
import { describe, expect } from 'vitest';
import { crashMarkersIn } from '../../../packages/sqs/src/consume/crash-markers.ts';
import { sqsDriverOf } from '../../../packages/sqs/src/driver.ts';
import type { Records } from '../../../packages/sqs/src/protocol/records.ts';
import { numbered } from '../fixture.ts';
import { atMostAPoll, chain, dice, laggingCounts, sparsePolls } from './aws-rules.ts';
import { bare, it } from './fixture.ts';
import { type Rule, refusal } from './front.ts';

const { signal } = new AbortController();
setMaxListeners(0, signal);

async function open(broker: Broker, source: string) {
  await provision(broker, { source, group: 'g' });
  const [driver, { route }] = [sqsDriverOf(broker), bind(broker, { source, group: 'g' })];
  const records = (await driver.recordsOf(route, signal)) as Records;
  const markers = crashMarkersIn(records);
  const delivery = (receipt: string) => ({ receipt }) as Parameters<typeof markers.add>[0];
  return {
    driver,
    route,
    append: (text: string) => records.update('t', (texts) => [...new Set(texts).add(text)], signal),
    read: () => records.read('t', signal),
    mark: (fingerprint: string, receipt: string) => markers.add(delivery(receipt), fingerprint, signal),
    clear: (fingerprint: string) => markers.clear(delivery(''), fingerprint, signal),
    lock: () => driver.lock?.(route, signal) as Promise<Lock | undefined>,
  };
}

describe.concurrent("a group's records", () => {
  for (const most of [1, 3]) {
    it(`count a message's crashes among many others, at ${most} a poll`, async ({ base: name, connect }) => {
      const { mark, clear } = await open((await connect({ rule: atMostAPoll(most) })).broker, name);
      for (const other of numbered(12)) expect(await mark(other, other)).toBe(0);
      expect([await mark('fatal', 'a'), await mark('fatal', 'b'), await mark('fatal', 'b')]).toEqual([0, 1, 1]);
      await clear('fatal');
      expect([await mark('fatal', 'c'), await mark('11', 'again')]).toEqual([0, 1]);
    });
  }

  it('lose no change of writers that start at once, through sparse polls and a lagging count', async ({
    base: name,
    connect,
  }) => {
    const { broker } = await connect({ rule: chain(sparsePolls(dice(1)), laggingCounts(60_000)) });
    const { append, read } = await open(broker, name);
    await Promise.all(numbered(20).map(append));
    expect(new Set(await read())).toEqual(new Set(numbered(20)));
    expect(await bare.depth(`${name}-marks.fifo`)).toBe(1);
  });

  it('lose no change after a writer died between its send and its delete', async ({ base: name, connect }) => {
    const dies: Rule = ({ action }, pass) =>
      action === 'DeleteMessageBatch' ? Promise.reject(refusal('InternalFailure', 'gone', 500)) : pass();
    const { append } = await open((await connect({ rule: atMostAPoll(1) })).broker, name);
    await append('before');
    await expect((await open((await connect({ rule: dies })).broker, name)).append('dying')).rejects.toThrow();
    expect(await append('after')).toEqual(['before', 'dying', 'after']);
  });

  it('take in the crash markers of release 0.1.0', async ({ base: name, connect }) => {
    const { mark } = await open((await connect({ rule: atMostAPoll(3) })).broker, name);
    const old = numbered(14).map((id) => ({ MessageBody: `${+id < 12 ? id : 'fatal'} 1 ${id}`, MessageGroupId: id }));
    await bare.send(`${name}-marks.fifo`, old);
    expect([await mark('fatal', 'new'), await mark('0', 'new')]).toEqual([2, 1]);
  });

  it("give the lock to one operation, until it lets go or SQS's clock has passed its lease", async ({
    base: name,
    connect,
  }) => {
    const { lock } = await open((await connect()).broker, name);
    const [first, ...others] = (await Promise.all(numbered(5).map(lock))).filter((each) => each !== undefined);
    expect([others, await first?.renew(signal), await lock()]).toEqual([[], true, undefined]);
    await first?.release(signal);
    const second = (await lock()) as Lock;

    const later = await open((await connect({ clockOffsetMs: 50_000 })).broker, name);
    const third = (await later.lock()) as Lock;
    expect(await second.renew(signal)).toBe(false);
    await second.release(signal);
    expect([await third.renew(signal), await lock()]).toEqual([true, undefined]);
  });

  it('carry replies to the open box only', async ({ base: name, connect }) => {
    const { driver, route } = await open((await connect()).broker, name);
    const replies = driver.replies as NonNullable<typeof driver.replies>;
    const abandoned = await replies.open(route, signal);
    const box = await replies.open(route, signal);
    for (const { address } of [abandoned, box]) await replies.send(route, address, `to ${address}`, signal);
    expect(await box.read(signal)).toEqual([`to ${box.address}`]);
    await box.close(signal);
    await replies.send(route, box.address, 'late', signal);
    expect(await box.read(signal)).toEqual([]);
  });
});
