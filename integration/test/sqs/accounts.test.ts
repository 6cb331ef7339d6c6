import { doctor, provision } from '@redeliver/core';
import { describe, expect } from 'vitest';
import { listed, record, textOf, until } from '../fixture.ts';
import { bare, it, policy } from './fixture.ts';
import { type Rule, refusal } from './front.ts';

const [OURS, THEIRS] = ['000000000000', '111111111111'];
const group = 'billing';

/** ElasticMQ has one account, so the other's queues are those whose names start with `theirs-`. */
const twoAccounts: Rule = async ({ action, queue, input }, pass) => {
  if (!input.QueueUrl?.includes(THEIRS)) return pass();
  // SQS allows these only within an account.
  if (/Tag|SetQueue/.test(action)) throw refusal('AccessDenied', 'Not across accounts.', 403);
  const output = await pass({
    ...input,
    QueueUrl: input.QueueUrl.replace(`${THEIRS}/${queue}`, `${OURS}/theirs-${queue}`),
  });
  return JSON.parse(JSON.stringify(output).replaceAll(`${OURS}:theirs-`, `${THEIRS}:`));
};

async function theirSource(name: string) {
  const { QueueUrl = '' } = await bare.client.createQueue({ QueueName: `theirs-${name}` });
  await bare.send(`theirs-${name}`, [{ MessageBody: 'bad' }]);
  return { source: QueueUrl.replace(`${OURS}/theirs-`, `${THEIRS}/`), group, policy };
}

describe.concurrent("another account's source", () => {
  it('has its dead letters in that account, also if ours has a queue of that name', async ({ base: name, connect }) => {
    const { broker } = await connect({ rule: twoAccounts });
    await provision(broker, { source: name, group });
    const subscription = await theirSource(name);
    await expect(provision(broker, subscription)).rejects.toThrow(/credentials of that account/);

    await bare.client.createQueue({ QueueName: `theirs-${name}-dlq` });
    await provision(broker, subscription);
    await record(broker, subscription);
    await until(async () => (await bare.depth(`theirs-${name}-dlq`)) === 1);
    expect((await listed(broker, subscription)).map(textOf)).toEqual(['bad']);
    expect(await bare.depth(`${name}-dlq`)).toBe(0);
  });

  it('keeps the dead-letter queue that release 0.1.0 made in our account', async ({ base: name, connect }) => {
    const { broker } = await connect({ rule: twoAccounts });
    const subscription = await theirSource(name);
    const tags = { 'redeliver:group': group, 'redeliver:role': 'dead-letters' };
    await bare.client.createQueue({ QueueName: `${name}-dlq`, tags });
    await bare.send(`${name}-dlq`, [{ MessageBody: 'old' }]);
    await record(broker, subscription);
    await until(async () => (await bare.depth(`${name}-dlq`)) === 2);
    expect((await listed(broker, subscription)).map(textOf)).toEqual(['old', 'bad']);
    expect(JSON.stringify(await doctor(broker, subscription))).toContain(`is in account ${OURS}`);
  });
});
