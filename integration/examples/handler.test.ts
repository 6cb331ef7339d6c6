import {
  type Broker,
  consume,
  deadLetters,
  definePolicy,
  fixed,
  type Message,
  NonRetryableError,
  provision,
  publish,
  RetryableError,
} from 'redeliver';
import { startBroker } from 'redeliver/brokers';
import { memory, watchOutcomes } from 'redeliver/memory';
import { rabbitmq } from 'redeliver/rabbitmq';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';

// The service's own code.

type Gateway = (order: { total: number }) => Promise<'paid' | 'declined' | 'busy'>;

const billing = { source: 'orders', group: 'billing', policy: definePolicy({ attempts: 3, backoff: fixed('1s') }) };

const chargeThrough = (gateway: Gateway) => async (message: Message) => {
  const answer = await gateway(message.json());
  if (answer === 'busy') throw new RetryableError('gateway busy');
  if (answer === 'declined') throw new NonRetryableError('card declined');
};

// Its tests.

/** Starts the service, publishes one order, and stops the service when the test ends. */
async function placeOrder(broker: Broker, gateway: Gateway) {
  onTestFinished(() => broker.close());
  const subscription = { ...billing, source: `orders-${crypto.randomUUID()}` };
  await provision(broker, subscription);
  const outcomeOf = watchOutcomes(await consume(broker, { ...subscription, handle: chargeThrough(gateway) }));
  await publish(broker, subscription.source, { id: 'order-1', body: JSON.stringify({ total: 10 }) });
  return { outcome: () => outcomeOf('order-1'), letters: deadLetters(broker, subscription) };
}

function testBilling(connect: () => Broker) {
  it('charges once the gateway answers', async () => {
    const gateway = vi.fn<Gateway>().mockResolvedValueOnce('busy').mockResolvedValue('paid');
    const { outcome } = await placeOrder(connect(), gateway);

    expect(await outcome()).toMatchObject({ status: 'handled' });
    expect(gateway.mock.calls).toEqual([[{ total: 10 }], [{ total: 10 }]]);
  });

  it('dead-letters a declined card at once, and charges it after a redrive', async () => {
    const gateway = vi.fn<Gateway>().mockResolvedValueOnce('declined').mockResolvedValue('paid');
    const { outcome, letters } = await placeOrder(connect(), gateway);

    expect(await outcome()).toMatchObject({ status: 'dead-letter', failure: { reason: 'non-retryable', attempts: 1 } });
    await letters.redrive();
    expect(await outcome()).toMatchObject({ status: 'handled' });
  });
}

describe('in memory', () => {
  testBilling(() => memory());

  it('gives up on a gateway that stays busy, with no waiting', async () => {
    const broker = memory({ frozen: true });
    const { outcome } = await placeOrder(broker, async () => 'busy');

    await broker.advance('1h');
    expect(await outcome()).toMatchObject({ status: 'dead-letter', failure: { reason: 'exhausted', attempts: 3 } });
  });
});

describe('on RabbitMQ', { timeout: 60_000 }, () => {
  let url: string;
  beforeAll(async () => {
    const server = await startBroker('rabbitmq');
    url = server.url;
    return () => server.stop();
  }, 600_000); // the first start downloads the broker

  testBilling(() => rabbitmq(url));
});
