import { setMaxListeners } from 'node:events';
import { provision } from '@redeliver/core';
import { bind } from '@redeliver/core/internal';
import { describe, expect } from 'vitest';
import { openCursor } from '../../../packages/sqs/src/dead-letters/cursor.ts';
import type { Letter } from '../../../packages/sqs/src/dead-letters/letter.ts';
import { sqsDriverOf } from '../../../packages/sqs/src/driver.ts';
import { numbered } from '../fixture.ts';
import { atMostAPoll, chain, dice, duplicates, inFlightLimit, sparsePolls } from './aws-rules.ts';
import { bare, it } from './fixture.ts';
import { type Rule, refusal } from './front.ts';

const { signal } = new AbortController();
setMaxListeners(0, signal);
const textOf = (letter: { body: Uint8Array }) => Buffer.from(letter.body).toString();
const sorted = (texts: (string | undefined)[]) => texts.toSorted((a, b) => Number(a) - Number(b));

/** A provisioned subscription with `count` letters, in `groups` groups if it is FIFO. */
async function letters(broker: Parameters<typeof bind>[0], name: string, count: number, groups = 0) {
  const subscription = groups
    ? ({ source: `${name}.fifo`, group: 'g', ordering: 'key' } as const)
    : { source: name, group: 'g' };
  await provision(broker, subscription);
  const topology = sqsDriverOf(broker).topologyOf(bind(broker, subscription).route);
  const dead = topology.deadLetters.name;
  const groupOf = (body: string) => (groups ? `k${Number(body) % groups}` : undefined);
  await bare.send(
    dead,
    numbered(count).map((MessageBody) => ({ MessageBody, MessageGroupId: groupOf(MessageBody) })),
  );

  async function pass({
    removes = (_: number) => false as boolean,
    purpose = 'remove' as 'read' | 'remove',
    limit = Infinity,
    mostSkipped = 1000,
    each = async () => {},
  } = {}) {
    const cursor = await openCursor(topology, purpose, signal, mostSkipped);
    const seen = [];
    while (seen.length < limit) {
      const page = await cursor.next(25, signal);
      if (page.length === 0) break;
      seen.push(...page);
      await cursor.remove(
        page.filter((letter) => removes(Number(textOf(letter)))),
        signal,
      );
      await each();
    }
    await cursor.close(signal);
    return { seen, texts: sorted(seen.map(textOf)), partial: cursor.partial };
  }

  /** Empties the queue, and returns each group's letters in the order that SQS gives them. */
  async function byGroup() {
    const all = await bare.drain(dead);
    return numbered(groups).map((at) =>
      all.filter((each) => each.Attributes?.MessageGroupId === `k${at}`).map((each) => each.Body),
    );
  }
  return { dead, pass, byGroup, topology };
}

/** A count that stays where it once was. */
const staleCount =
  (count: number): Rule =>
  async ({ action }, pass) => {
    const output = await pass();
    const stale = { ApproximateNumberOfMessages: String(count), ApproximateNumberOfMessagesNotVisible: '0' };
    if (action === 'GetQueueAttributes') Object.assign(output.Attributes, stale);
    return output;
  };

const denying =
  (denied: RegExp): Rule =>
  ({ action }, pass) =>
    denied.test(action) ? Promise.reject(refusal('AccessDenied', 'no', 403)) : pass();

describe.concurrent('the dead-letter cursor', () => {
  it('gets past the in-flight cap, and keeps the ids and times of what it rotates', async ({ base: name, connect }) => {
    const { dead, pass } = await letters((await connect({ rule: inFlightLimit(100) })).broker, name, 240);
    const first = await pass({ mostSkipped: 40, removes: (number) => number % 3 === 0 });
    expect(first).toMatchObject({ texts: numbered(240), partial: undefined });

    const second = await pass({ mostSkipped: 40 });
    const identities = (all: typeof first.seen) =>
      all.map((each) => `${textOf(each)} ${each.id} ${each.storedAt}`).sort();
    expect(identities(second.seen)).toEqual(identities(first.seen.filter((letter) => Number(textOf(letter)) % 3)));
    expect(await bare.attributes(dead)).toMatchObject({
      ApproximateNumberOfMessages: '160',
      ApproximateNumberOfMessagesNotVisible: '0',
    });
  });

  for (const denied of [/Send/, /Delete/]) {
    it(`is partial, and copies nothing, for a role that may not ${denied.source}`, async ({ base: name, connect }) => {
      const { dead, pass } = await letters((await connect({ rule: denying(denied) })).broker, name, 120);
      expect((await pass({ mostSkipped: 20 })).partial).toMatch(/hold 20 letters/);
      expect(await bare.attributes(dead)).toMatchObject({ ApproximateNumberOfMessages: '120' });
    });
  }

  it('reads FIFO groups in part rather than write', async ({ base: name, connect }) => {
    const { broker, calls } = await connect();
    const { pass } = await letters(broker, name, 60, 2);
    expect((await pass({ purpose: 'read' })).partial).toMatch(/ten letters of a key/);
    expect(calls.filter(({ action }) => /Send|Delete/.test(action))).toEqual([]);
  });

  it('reads past the in-flight limit without writing, and is partial unless the count agrees', async ({
    base: name,
    connect,
  }) => {
    const { broker, calls } = await connect({ rule: inFlightLimit(60) });
    const read = { purpose: 'read', mostSkipped: 20 } as const;
    expect(await (await letters(broker, name, 90)).pass(read)).toMatchObject({
      texts: numbered(90),
      partial: undefined,
    });
    expect(calls.filter(({ action }) => /Send|Delete/.test(action))).toEqual([]);
    const { pass } = await letters((await connect({ rule: staleCount(100) })).broker, name, 0);
    expect((await pass(read)).partial).toMatch(/hold 20/);
  });

  it('reads FIFO groups of fewer than ten whole, also where a poll ends inside one', async ({
    base: name,
    connect,
  }) => {
    const { pass } = await letters((await connect()).broker, name, 63, 9);
    expect(await pass({ purpose: 'read' })).toMatchObject({ texts: numbered(63), partial: undefined });
  });

  for (const [count, aPoll] of [
    [8, 10],
    [10, 10],
    [0, 10],
    [8, 3],
  ]) {
    it(`does not trust a count of ${count} for 25 letters of one key, at ${aPoll} a poll`, async ({
      base: name,
      connect,
    }) => {
      const { pass } = await letters(
        (await connect({ rule: chain(staleCount(count), atMostAPoll(aPoll)) })).broker,
        name,
        25,
        1,
      );
      expect((await pass({ purpose: 'read' })).partial).toMatch(/ten letters of a key/);
      expect(await pass({ removes: (number) => number === 20 })).toMatchObject({
        texts: numbered(25),
        partial: undefined,
      });
    });
  }

  it('finds every letter, and removes each once, through sparse polls and duplicates', async ({
    base: name,
    connect,
  }) => {
    const roll = dice(1);
    const { broker } = await connect({
      credentials: { accessKeyId: 'client-1', secretAccessKey: 'test' },
      rule: chain(
        staleCount(0),
        duplicates(roll, 3, () => true),
        sparsePolls(roll),
      ),
    });
    const { dead, pass } = await letters(broker, name, 80);
    expect(await pass({ removes: () => true })).toMatchObject({ texts: numbered(80), partial: undefined });
    expect(await bare.depth(dead)).toBe(0);
  });

  it('neither misses nor duplicates a letter when calls fail now and then', async ({ base: name, connect }) => {
    let calls = 0;
    const rule: Rule = ({ action }, pass) =>
      /Receive|Send|Delete/.test(action) && ++calls % 7 === 0
        ? Promise.reject(refusal('InternalFailure', 'not now', 500))
        : pass();
    const { broker } = await connect({ rule });
    const { dead, topology } = await letters(broker, name, 100);
    const cursor = await openCursor(topology, 'remove', signal, 20);
    const seen = [];
    for (let page: Letter[] | undefined; page?.length !== 0; seen.push(...(page ?? []))) {
      page = await cursor.next(30, signal).catch(() => undefined);
    }
    await cursor.close(signal);
    expect(sorted(seen.map(textOf))).toEqual(numbered(100));
    expect(await bare.depth(dead)).toBe(100);
  });

  it('says that it is partial when another reader holds letters', async ({ base: name, connect }) => {
    const { dead, pass } = await letters((await connect()).broker, name, 15);
    await bare.receive(dead, 600);
    expect((await pass()).partial).toMatch(/About 10 letters .* Another reader/);
  });

  it('reads whole FIFO groups, and leaves the rest in order', async ({ base: name, connect }) => {
    const { pass, byGroup } = await letters((await connect()).broker, name, 70, 2);
    expect(await pass({ removes: (number) => number % 3 === 0 })).toMatchObject({
      texts: numbered(70),
      partial: undefined,
    });
    expect(await byGroup()).toEqual([0, 1].map((at) => numbered(70).filter((each) => +each % 2 === at && +each % 3)));
  });

  it('restores the order of a FIFO group when it is closed half way', async ({ base: name, connect }) => {
    const { pass, byGroup } = await letters((await connect()).broker, name, 45, 1);
    expect((await pass({ limit: 25 })).seen.length).toBeLessThan(45);
    expect(await byGroup()).toEqual([numbered(45)]);
  });

  it('ends although letters keep arriving, and returns none of them', async ({ base: name, connect }) => {
    let arriving = false;
    const { broker } = await connect({
      async rule({ action, queue }, pass) {
        if (action === 'ReceiveMessage' && arriving) await bare.send(queue, [{ MessageBody: 'late' }]);
        return pass();
      },
    });
    const { pass } = await letters(broker, name, 30);
    const each = async () => {
      arriving = true;
    };
    expect((await pass({ each })).texts).toEqual(numbered(30));
  });

  it("goes by the broker's clock", async ({ base: name, connect }) => {
    const AHEAD_MS = 60_000;
    const { broker } = await connect({
      clockOffsetMs: AHEAD_MS + 1000,
      async rule(_, pass) {
        const output = await pass();
        for (const { Attributes } of output.Messages ?? [])
          Attributes.SentTimestamp = String(+Attributes.SentTimestamp + AHEAD_MS);
        return output;
      },
    });
    expect((await (await letters(broker, name, 3)).pass()).texts).toEqual(numbered(3));
  });

  it('tells which queue SQS moved a letter from', async ({ base: name, connect }) => {
    const { broker } = await connect();
    const { dead, pass } = await letters(broker, name, 0);
    const RedrivePolicy = JSON.stringify({
      deadLetterTargetArn: (await bare.attributes(dead)).QueueArn,
      maxReceiveCount: 1,
    });
    await bare.client.createQueue({ QueueName: `${name}-other`, Attributes: { RedrivePolicy } });
    await bare.client.setQueueAttributes({ QueueUrl: await bare.urlOf(name), Attributes: { RedrivePolicy } });
    for (const queue of [name, `${name}-other`]) {
      await bare.send(queue, [{ MessageBody: queue }]);
      while ((await bare.depth(queue)) > 0) await bare.receive(queue, 0);
    }
    expect((await pass()).seen.map((letter) => letter.foreign)).toEqual([
      { source: name, attempts: 1 },
      { source: `${name}-other` },
    ]);
  });
});
