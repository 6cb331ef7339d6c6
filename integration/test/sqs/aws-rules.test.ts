import { consume, doctor, fixed, provision, publish, type RedeliverError } from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import { describe, expect } from 'vitest';
import { numbered, record, until } from '../fixture.ts';
import { dice, duplicates, inFlightLimit, laggingSettings } from './aws-rules.ts';
import { CREDENTIALS } from './bare.ts';
import { bare, it, policy } from './fixture.ts';
import { type Json, type Rule, refusal } from './front.ts';

const group = 'billing';
const bad = (count: number) => numbered(count).map((number) => ({ body: `bad ${number}` }));

describe.concurrent('the limit on messages in flight', () => {
  for (const wait of ['1m', '1h']) {
    it(`is not used up by waits of ${wait}`, async ({ base: source, connect }) => {
      const { broker } = await connect({ rule: inFlightLimit(20) });
      const subscription = { source, group, policy: { ...policy, backoff: fixed(wait), maxDelay: wait } };
      await provision(broker, subscription);
      await publish(broker, source, bad(60));
      const { runs, attemptsOf } = await record(broker, subscription);
      await until(() => runs.length >= 60);
      await publish(broker, source, { body: 'healthy' });
      await until(() => attemptsOf('healthy').length > 0);
      expect(runs.map(({ attempt }) => attempt)).toEqual(Array(61).fill(1));
    });
  }

  it('is reported in native mode, which cannot avoid it', async ({ base: source, connect }) => {
    const { broker } = await connect({ mode: 'native', rule: inFlightLimit(20) });
    const subscription = { source, group, policy: { ...policy, backoff: fixed('10m') } };
    await provision(broker, subscription);
    await publish(broker, source, bad(30));
    const { errors } = await record(broker, subscription);
    await until(() => errors.some(({ code, message }) => code === 'STALLED' && /in flight/.test(message)));
  });
});

describe.concurrent('a duplicate', () => {
  it('does not run after the delete, or before the retry is due', async ({ base: source, connect }) => {
    const { broker, calls } = await connect({
      credentials: { ...CREDENTIALS, accessKeyId: 'client-1' },
      rule: duplicates(dice(1), 1),
    });
    const subscription = { source, group, policy: { ...policy, attempts: 2, backoff: fixed('7s') } };
    await provision(broker, subscription);
    await publish(broker, source, [{ body: 'bad' }, { body: 'fine' }]);
    const { runs, attemptsOf } = await record(broker, subscription);
    await until(async () => (await bare.depth(`${source}-dlq`)) === 1);
    const [first, second] = runs.filter(({ text }) => text === 'bad');
    expect([attemptsOf('bad'), attemptsOf('fine')]).toEqual([[1, 2], [1]]);
    expect(Number(second?.at) - Number(first?.at)).toBeGreaterThanOrEqual(7000);
    expect(calls.filter(({ action }) => action === 'DeleteMessageBatch').length).toBeGreaterThanOrEqual(2);
  });

  it('does not run beside its original, which is then deleted by the latest receipt', async ({
    base: source,
    connect,
  }) => {
    let received = 0;
    const { broker } = await connect({
      async rule({ action, input }, pass) {
        // The first delivery leaves the message visible, as one of SQS's servers might.
        const output = await pass(
          action === 'ReceiveMessage' && !received ? { ...input, VisibilityTimeout: 0 } : input,
        );
        received += output.Messages?.length ?? 0;
        return output;
      },
    });
    await provision(broker, { source, group });
    await publish(broker, source, { body: 'once' });
    let runs = 0;
    const handle = () => until(() => received > 1).then(() => void runs++);
    await consume(broker, { source, group, lease: '10m', handle });
    await until(async () => (await bare.depth(source)) === 0);
    expect(runs).toBe(1);
  });
});

describe.concurrent('provision', () => {
  const attempts = (source: string, attempts: number) => ({ source, group, policy: { attempts } });

  it('returns when other processes can see its change', async ({ base: source, connect }) => {
    const { broker, url } = await connect({ mode: 'native', rule: laggingSettings(1500) });
    for (const count of [3, 7]) await provision(broker, attempts(source, count));
    const other = sqs({ url, mode: 'native' });
    expect(await doctor(other, attempts(source, 7)).finally(other.close)).toEqual([]);
  });

  it('is not misled by a server that still has the old settings', async ({ base: source, connect }) => {
    let readings = 0;
    const { broker } = await connect({ mode: 'native', rule: laggingSettings(50_000, () => ++readings > 1) });
    for (const count of [3, 7]) await provision(broker, attempts(source, count));
    expect(readings).toBeGreaterThan(1);
  });

  it('gets through throttling, and a name that was just deleted', async ({ base: source, connect }) => {
    const seen = new Map<string, number>();
    const rule: Rule = ({ action, queue }, pass) => {
      const times = (seen.get(action + queue) ?? 0) + 1;
      seen.set(action + queue, times);
      if (times === 1) return Promise.reject(refusal('RequestThrottled', 'Rate exceeded', 403));
      return action === 'CreateQueue' && times < 4 ? Promise.reject(refusal('QueueDeletedRecently', 'wait')) : pass();
    };
    const { broker } = await connect({ rule });
    await provision(broker, { source, group });
    expect(await doctor(broker, { source, group })).toEqual([]);
  });
});

describe.concurrent('credentials', () => {
  const failure = (message: string) => Object.assign(new Error(message), { name: 'CredentialsProviderError' });

  for (const [message, times] of [
    ['Could not load credentials from any providers', 1],
    ['TimeoutError from instance metadata service', 5],
  ] as const) {
    it(`are asked for again after "${message}"`, async ({ base: QueueName, connect }) => {
      let asked = 0;
      const { broker } = await connect({
        credentials: () => (++asked <= times ? Promise.reject(failure(message)) : Promise.resolve(CREDENTIALS)),
      });
      await bare.client.createQueue({ QueueName });
      await publish(broker, QueueName, { body: 'sent' });
      expect(await bare.depth(QueueName)).toBe(1);
    });
  }

  it('that were never set up are ACCESS_DENIED', async ({ base: source, connect }) => {
    const { broker } = await connect({ credentials: () => Promise.reject(failure('Could not load credentials')) });
    const { code }: RedeliverError = await publish(broker, source, { body: 'x' }).catch((thrown) => thrown);
    expect(code).toBe('ACCESS_DENIED');
  });

  for (const [type, words] of [
    ['InvalidSignatureException', 'Signature expired'],
    ['SignatureDoesNotMatch', 'No match'],
  ]) {
    it(`are used with SQS's clock after ${type}`, async ({ base: QueueName, connect }) => {
      const clockOffsetMs = 3_600_000;
      const signedAt = (date: Json) => Date.parse(date.replace(/(....)(..)(..T..)(..)/, '$1-$2-$3:$4:'));
      const { broker } = await connect({
        clockOffsetMs,
        rule: ({ headers }, pass) =>
          Math.abs(signedAt(headers['x-amz-date']) - Date.now() - clockOffsetMs) < 300_000
            ? pass()
            : Promise.reject(refusal(type, words, 403)),
      });
      await bare.client.createQueue({ QueueName });
      await publish(broker, QueueName, { body: 'sent' });
      expect(await bare.depth(QueueName)).toBe(1);
    });
  }
});
