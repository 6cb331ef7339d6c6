import { counts, deadLetters, fixed, provision, publish, retries } from '@redeliver/core';
import { rabbitmq } from '@redeliver/rabbitmq';
import { describe, expect, it } from 'vitest';
import { listed, numbered, record, textOf } from '../fixture.ts';
import { unique } from './fixture.ts';
import { deadOf, queueOf } from './harness.ts';
import { bare, broker, declare, fill, holds, provisioned, url } from './shared-broker.ts';

describe.concurrent('dead letters', () => {
  it('keeps their order through partial listings and a partial purge', async () => {
    const subscription = await provisioned();
    const bodies = numbered(3000);
    await bare.send(
      '',
      bodies.map((body) => ({ body, routingKey: deadOf(subscription) })),
    );
    for (const limit of [3, 2500, 3, 700]) {
      expect((await listed(broker, subscription, { limit })).map(textOf)).toEqual(bodies.slice(0, limit));
    }
    await deadLetters(broker, subscription).purge({ where: (letter) => Number(textOf(letter)) % 3 === 0 });
    expect((await listed(broker, subscription)).map(textOf)).toEqual(bodies.filter((body) => Number(body) % 3 !== 0));
  });

  it.each(['quorum', 'classic'])('says so while another reader holds letters of a %s queue', async (type) => {
    const { source, group } = unique();
    const subscription = { source, group, names: { deadLetters: `${source}.dead` } };
    await declare(`${source}.dead`, { 'x-queue-type': type });
    await bare.send(
      '',
      numbered(40).map((body) => ({ body, routingKey: `${source}.dead` })),
    );
    const letters = deadLetters(broker, subscription);
    for await (const _ of letters.list({ limit: 1 }))
      expect((await letters.summary()).partial).toContain('Another reader');
    expect(await letters.summary()).toMatchObject({ total: 40, partial: undefined });
  });

  it.for([
    ['every other', (index) => index % 2 === 1],
    ['the first 2,100', (index) => index < 2100],
    ['one in a hundred', (index) => index % 100 === 0],
    // This leaves one consumer with room for two letters, and thousands to remove.
    ['all but two of the first page', (index) => index < 127 || index % 1000 === 999],
  ])('keeps %s in order through a purge of the rest', async ([, stays]) => {
    const subscription = await provisioned();
    const bodies = numbered(5000);
    const kept = bodies.filter((body) => stays(Number(body)));
    await fill(deadOf(subscription), bodies);
    const result = await deadLetters(broker, subscription).purge({ where: (letter) => !stays(Number(textOf(letter))) });
    expect(result).toMatchObject({ complete: true });
    expect((await listed(broker, subscription)).map(textOf)).toEqual(kept);
  });

  async function adopted(settings: object, count = 3) {
    const { source, group } = unique();
    const queue = `${source}.dead`;
    await declare(queue, { 'x-queue-type': 'quorum', ...settings });
    await fill(queue, numbered(count));
    return { queue, subscription: { source, group, names: { deadLetters: queue } } };
  }

  it('reads an adopted queue that has a single active consumer', async () => {
    const { subscription } = await adopted({ 'x-single-active-consumer': true }, 300);
    expect((await listed(broker, subscription)).map(textOf)).toEqual(numbered(300));
  });

  it('does not read an adopted queue whose delivery limit is low', async () => {
    const { queue, subscription } = await adopted({ 'x-delivery-limit': 3 });
    expect((await deadLetters(broker, subscription).summary()).partial).toContain('drops a letter after 3 listings');
    expect((await bare.peek(queue)).map(({ fields }) => fields.redelivered)).toEqual([false, false, false]);
  });

  it('stops reading at half of the default delivery limit, until a change has reset it', async () => {
    const { queue, subscription } = await adopted({});
    const letters = deadLetters(broker, subscription);
    const partial = [];
    for (const _ of numbered(25)) partial.push((await letters.summary()).partial !== undefined);
    expect(partial).toEqual(numbered(25).map((index) => Number(index) >= 10));
    await holds(queue, 3);
    await letters.purge({ where: () => false });
    expect(await letters.summary()).toMatchObject({ total: 3, partial: undefined });
  });

  it('loses none to that limit, however many processes read', async () => {
    const { queue, subscription } = await adopted({}, 1);
    for (const _ of numbered(25)) {
      await using other = rabbitmq(url);
      await deadLetters(other, subscription).summary();
    }
    await holds(queue, 1);
  });

  it('leaves the letters that a framework has marked as another queue’s', async () => {
    const { queue, subscription } = await adopted({}, 0);
    const [billing, shipping] = ['billing', 'shipping'].map((name) => `${subscription.source}.${name}`);
    const ours = { ...subscription, names: { ...subscription.names, queue: billing } };
    await declare(billing);
    await provision(broker, ours);
    const marked = (owner) =>
      [
        { 'NServiceBus.FailedQ': owner },
        { 'x-original-exchange': '', 'x-original-routingKey': owner, 'x-exception-message': 'no stock' },
      ].map((headers) => ({ body: owner, routingKey: queue, headers }));
    await bare.send('', [...marked(shipping), ...marked(billing)]);
    expect(await deadLetters(broker, ours).redrive()).toMatchObject({ moved: 2 });
    expect((await bare.peek(queue)).map(({ content }) => String(content))).toEqual([shipping, shipping]);
  });

  it('redrives to an ordered group without being told of its ordering', async () => {
    const { source, group, policy } = await provisioned({}, { ordering: 'key' });
    await bare.send('', [{ body: 'a', routingKey: deadOf({ source, group }) }]);
    expect(await deadLetters(broker, { source, group, policy }).redrive()).toMatchObject({ moved: 1 });
    expect(await bare.ready(queueOf({ source, group }))).toBe(1);
  });
});

describe.concurrent('with no consumer running', () => {
  it('counts retries that have left their wait queue early as waiting, and can cancel some', async ({ expect }) => {
    const subscription = await provisioned({ backoff: fixed('1h'), maxDelay: '1h' });
    const queue = queueOf(subscription);
    await publish(
      broker,
      subscription.source,
      ['bad 1', 'bad 2'].map((body) => ({ id: body, body })),
    );
    const { consumer } = await record(broker, subscription);
    await holds(`${queue}:wait:1024s`, 2);
    await consumer.stop();
    // As the wait queue does after 17 minutes.
    const parked = await bare.peek(`${queue}:wait:1024s`);
    await holds(`${queue}:wait:1024s`, 2);
    await bare.on((channel) => channel.purgeQueue(`${queue}:wait:1024s`));
    await bare.send(
      '',
      parked.map(({ content, properties }) => ({ ...properties, body: content, routingKey: `${queue}:retry` })),
    );
    await expect
      .poll(() => counts(broker, subscription), { timeout: 60_000 })
      .toEqual({ backlog: 0, waiting: 2, deadLetters: 0 });

    await retries(broker, subscription).cancel({ where: { ids: ['bad 1'] } });
    expect((await listed(broker, subscription)).map(textOf)).toEqual(['bad 1']);
    await deadLetters(broker, subscription).redrive();
    await expect
      .poll(() => counts(broker, subscription), { timeout: 60_000 })
      .toEqual({ backlog: 1, waiting: 1, deadLetters: 0 });
  });
});
