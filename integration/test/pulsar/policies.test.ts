import { counts, deadLetters, doctor, fixed, provision, publish } from '@redeliver/core';
import { pulsar } from '@redeliver/pulsar';
import { afterAll, describe, expect, inject, it } from 'vitest';
import { listed, numbered, record, textOf, until } from '../fixture.ts';
import { BarePulsar } from './bare.ts';
import { dlqOf, retryOf, unique } from './fixture.ts';

const url = inject('brokers').pulsar;
const bare = new BarePulsar(url);
const broker = pulsar(url);
afterAll(() => Promise.all([broker.close(), bare.close()]));

/** A provisioned subscription in a namespace of its own, and a way to set that namespace's policies. */
async function isolated(policy = {}, choices = {}) {
  const namespace = `public/${unique().source}`;
  await bare.api('PUT', `namespaces/${namespace}`);
  const subscription = unique(policy, { source: `persistent://${namespace}/orders`, ...choices });
  await provision(broker, subscription);
  const set = (path, body) => bare.api('POST', `namespaces/${namespace}/${path}`, body);
  const findings = async (length) => {
    await until(async () => (await doctor(broker, subscription)).length === length);
    return doctor(broker, subscription);
  };
  return { namespace, subscription, set, findings };
}

const about = (topic, severity) => ({
  severity,
  code: 'UNSAFE_TOPOLOGY',
  problem: expect.stringContaining(`${topic} `),
});
const pathOf = (topic) => topic.replace('://', '/');

describe.concurrent("the broker's policies", () => {
  it.each([
    ['backlogQuota', { limitSize: 10_000, policy: 'consumer_backlog_eviction' }, 'warning'],
    ['backlogQuota?backlogQuotaType=message_age', { limitTime: 30, policy: 'consumer_backlog_eviction' }, undefined],
    ['subscriptionExpirationTime', 5, 'error'],
    [
      'inactiveTopicPolicies',
      {
        deleteWhileInactive: true,
        maxInactiveDurationSeconds: 3600,
        inactiveTopicDeleteMode: 'delete_when_subscriptions_caught_up',
      },
      'error',
    ],
  ])('refuses a namespace whose %s would lose messages', async (path, value, onSource) => {
    const { subscription, set, findings } = await isolated({ backoff: fixed('1m') });
    await set(path, value);
    const expected = [
      ...(onSource ? [about(subscription.source, onSource)] : []),
      about(retryOf(subscription), 'error'),
      about(dlqOf(subscription), 'error'),
    ];
    expect(await findings(expected.length)).toMatchObject(expected);
    await expect(record(broker, subscription)).rejects.toMatchObject({ code: 'UNSAFE_TOPOLOGY' });
  });

  it('refuses a source that would lose the retries that wait in it, and accepts topics that override a quota', async () => {
    const { subscription, set, findings } = await isolated({ backoff: fixed('1m') }, { ordering: 'key' });
    await set('messageTTL', 30);
    await set('backlogQuota', { limitSize: 10_000, policy: 'consumer_backlog_eviction' });
    for (const topic of [retryOf(subscription), dlqOf(subscription)]) {
      await bare.api('POST', `${pathOf(topic)}/messageTTL?messageTTL=0`);
      await bare.api('POST', `${pathOf(topic)}/backlogQuota`, { limitSize: -1, policy: 'producer_request_hold' });
    }
    expect(await findings(2)).toMatchObject([
      { severity: 'error', code: 'RETENTION_TOO_SHORT' },
      about(subscription.source, 'error'),
    ]);
  });

  it.each(['producer_request_hold', 'producer_exception'])(
    'goes on while a quota with %s closes the dead-letter topic, and loses nothing',
    async (policy) => {
      const { subscription, findings } = await isolated({ attempts: 1 });
      const quota = `${pathOf(dlqOf(subscription))}/backlogQuota`;
      await bare.send(dlqOf(subscription), [{ data: Buffer.alloc(2000) }]);
      await bare.api('POST', quota, { limitSize: 1000, policy });
      expect(await findings(1)).toMatchObject([about(dlqOf(subscription), 'warning')]);

      const texts = numbered(300).map((n) => `${n % 2 ? 'good' : 'bad'}${n}`);
      await publish(
        broker,
        subscription.source,
        texts.map((body) => ({ body })),
      );
      const { runs, errors } = await record(broker, subscription);
      await until(
        () => runs.length === 300 && errors.some(({ message }) => message.includes('reached its backlog quota')),
      );
      await bare.api('DELETE', quota);
      await until(async () => (await counts(broker, subscription)).deadLetters === 151);
    },
  );

  it('parks a wait that is longer than the broker allows in several steps', async () => {
    const { subscription, set } = await isolated({ maxDelay: '3s' });
    await set('delayedDelivery', { active: true, tickTime: 1000, maxDeliveryDelayInMillis: 4000 });
    const start = Date.now();
    await publish(broker, subscription.source, { body: 'later', delay: '9s' });
    const { runs, errors } = await record(broker, subscription);
    await until(() => runs.length > 0);
    expect(runs[0].at - start).toBeGreaterThanOrEqual(9000);
    expect(errors).toEqual([]);
  });

  it('says so when the limit on unacknowledged messages stops delivery', async () => {
    const { subscription, set } = await isolated({ backoff: fixed('10m') }, { ordering: 'key' });
    await set('maxUnackedMessagesPerConsumer', 5);
    const { errors } = await record(broker, subscription);
    for (const key of numbered(20)) await publish(broker, subscription.source, { body: 'bad', key });
    await until(() => errors.length > 0);
    expect(errors).toMatchObject([{ code: 'STALLED', message: expect.stringContaining('max-unacked') }]);
  });

  it('keeps retries and dead letters out of geo-replication, but not what is published', async () => {
    const subscription = unique({ attempts: 2 });
    await provision(broker, subscription);
    const topics = [subscription.source, retryOf(subscription), dlqOf(subscription)];
    for (const topic of topics) await bare.admin('PUT', `${topic}/subscription/observer`);
    await publish(broker, subscription.source, { body: 'bad' });
    await record(broker, subscription);
    await until(async () => (await counts(broker, subscription)).deadLetters === 1);
    const clustersOf = async (topic) => {
      const { headers } = await fetch(
        `${bare.adminUrl}/admin/v2/persistent/public/default/${topic}/subscription/observer/position/1`,
      );
      return headers.get('x-pulsar-replicated-to');
    };
    expect(await Promise.all(topics.map(clustersOf))).toEqual([null, '__local__', '__local__']);
  });
});

describe.concurrent('a source with a schema', () => {
  const definition = JSON.stringify({ type: 'record', name: 'Order', fields: [{ name: 'id', type: 'string' }] });
  const schema = { schemaType: 'Json', schema: definition };

  it.each([
    ['told the schema', { producer: { schema }, consumer: { schema } }],
    ['told it only for consuming', { consumer: { schema } }],
    ['not told it', {}],
    ['in native mode', { mode: 'native' }],
  ])('retries, lists and redrives under enforcement, and lets typed consumers join, when %s', async (_, options) => {
    const { subscription, set } = await isolated({ attempts: 2 });
    await set('schemaValidationEnforced', true);
    await bare.send(subscription.source, [{ data: Buffer.from('bad') }], { schema });
    const typed = pulsar({ url, ...options });
    try {
      const { consumer, attemptsOf, errors } = await record(typed, subscription);
      await until(async () => (await counts(typed, subscription)).deadLetters === 1);
      for (const topic of [retryOf(subscription), dlqOf(subscription)]) {
        await (await bare.client.subscribe({ topic, subscription: 'typed', schema })).unsubscribe();
      }
      expect((await listed(broker, subscription)).map(textOf)).toEqual(['bad']);
      expect(await deadLetters(typed, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
      await until(() => attemptsOf('bad').length === 4);
      await consumer.stop();
      expect(errors).toEqual([]);
    } finally {
      await typed.close();
    }
  });

  it('provisions the schema where producers may not, and says when publishing needs it', async () => {
    const { namespace, subscription, set } = await isolated({ attempts: 2 });
    await bare.api('POST', `schemas/${namespace}/orders/schema`, { type: 'JSON', schema: definition, properties: {} });
    await set('isAllowAutoUpdateSchema', false);
    await set('schemaValidationEnforced', true);
    await provision(broker, subscription);
    expect(await bare.api('GET', `schemas/${namespace}/orders-billing-DLQ/schema`)).toMatchObject({ data: definition });
    await expect(publish(broker, subscription.source, { body: 'x' })).rejects.toThrow('producer.schema');
    await bare.send(subscription.source, [{ data: Buffer.from('bad') }], { schema });
    await record(broker, subscription);
    await until(async () => (await counts(broker, subscription)).deadLetters === 1);
  });

  it('refuses a retry topic that enforces a schema which the client cannot declare', async () => {
    const { namespace, subscription, set, findings } = await isolated();
    const numbers = { type: 'INT64', schema: '', properties: {} };
    await set('schemaValidationEnforced', true);
    await bare.api('POST', `schemas/${namespace}/orders/schema`, numbers);
    await provision(broker, subscription);
    await bare.api('POST', `schemas/${namespace}/orders-billing-RETRY/schema`, numbers);
    expect(await findings(1)).toMatchObject([{ severity: 'error', code: 'UNSUPPORTED' }]);
  });
});
