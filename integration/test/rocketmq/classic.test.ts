import { counts, doctor, provision } from '@redeliver/core';
import { rocketmq } from '@redeliver/rocketmq';
import { afterAll, expect, inject, it } from 'vitest';
import { record, until } from '../fixture.ts';
import { bareRocketMq } from './bare.ts';
import { unique } from './fixture.ts';

const url = inject('brokers').rocketmq;
const bare = await bareRocketMq(url);
const broker = rocketmq(url);
afterAll(() => broker.close().finally(bare.close));

const [ONE_SECOND, TEN_MINUTES] = [1, 14];

/** What a classic push consumer does with a message that fails: it sends it back, and commits past it. */
async function failClassically({ source: topic, group }, body: string, delayLevel: number) {
  const { msgId, queueOffset } = await bare.store(topic, body, { properties: 'note\x01two\nlines\x02' });
  await bare.indexed();
  await bare.ask(36, { group, offset: Number.parseInt(msgId.slice(-16), 16), delayLevel, originTopic: topic });
  await bare.ask(15, { consumerGroup: group, topic, queueId: 0, commitOffset: Number(queueOffset) + 1 });
}

it("takes over a classic consumer's retries, each for its own source", async () => {
  const one = unique();
  const other = unique({}, { group: one.group });
  await provision(broker, one);
  await provision(broker, other);
  await failClassically(one, 'due', ONE_SECOND);
  await failClassically(other, 'theirs', ONE_SECOND);
  await failClassically(one, 'later', TEN_MINUTES);
  await until(async () => (await bare.end(`%RETRY%${one.group}`)) === 2);
  await until(async () => (await counts(broker, one)).backlog > 0);
  expect(await counts(broker, one)).toMatchObject({ waiting: 1 });
  expect(await doctor(broker, one)).toMatchObject([{ problem: expect.stringContaining('classic') }]);

  const ours = await record(broker, one);
  await until(() => ours.runs.length === 1);
  await failClassically(other, 'theirs too', ONE_SECOND);
  const theirs = await record(broker, other);
  await until(() => theirs.runs.length === 2);
  await until(async () => (await counts(broker, one)).backlog === 0);
  expect(ours.runs).toMatchObject([{ text: 'due', attempt: 1, headers: { note: 'two\nlines' } }]);
  expect(theirs.runs.map(({ text }) => text)).toEqual(['theirs', 'theirs too']);
  expect([ours.errors, theirs.errors, await doctor(broker, one)]).toEqual([[], [], []]);
});
