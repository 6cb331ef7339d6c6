import {
  type Broker,
  consume,
  deadLetters,
  definePolicy,
  exponential,
  NonRetryableError,
  provision,
  publish,
  RetryableError,
} from '@redeliver/core';
import { Condition } from '@redeliver/core/internal';

export type Tell = (kind: 'step' | 'ok' | 'retry' | 'dead', text: string) => void;

interface Order {
  readonly id: string;
  readonly card: 'good' | 'slow' | 'stolen';
  readonly gateway: 'main' | 'backup';
}

const ORDERS: Order[] = [
  { id: 'order-1', card: 'good', gateway: 'main' },
  { id: 'order-2', card: 'slow', gateway: 'main' },
  { id: 'order-3', card: 'good', gateway: 'backup' },
  { id: 'order-4', card: 'stolen', gateway: 'main' },
];

/** The same program on every broker. Resolves to what became of each order. */
export async function playStory(broker: Broker, tell: Tell): Promise<string[]> {
  const billing = {
    source: `orders-${Date.now()}`,
    group: `billing-${Date.now()}`,
    policy: definePolicy({ attempts: 3, backoff: exponential({ initial: '1s', factor: 2 }), maxDelay: '2s' }),
  };
  await provision(broker, billing);

  let backupIsDown = true;
  const orderOf = new Map<string, string>();
  const consumer = await consume(broker, {
    ...billing,
    handle(message, { attempt }) {
      const order = message.json<Order>();
      orderOf.set(message.id, order.id);
      if (order.card === 'stolen') throw new NonRetryableError('card declined');
      if (order.card === 'slow' && attempt < 3) throw new RetryableError('bank is busy');
      if (order.gateway === 'backup' && backupIsDown) throw new RetryableError('gateway down');
    },
  });

  const endings: string[] = [];
  const changes = new Condition();
  const end = (kind: 'ok' | 'dead', id: string, how: string): void => {
    tell(kind, `${orderOf.get(id)}  ${how}`);
    endings.push(`${orderOf.get(id)} ${how}`);
    changes.notify();
  };
  const afterRedrive = (): string => (backupIsDown ? '' : ' after the redrive');
  consumer
    .on('handled', ({ id, attempt }) => end('ok', id, `paid on attempt ${attempt}${afterRedrive()}`))
    .on('dead-letter', ({ id, failure }) =>
      end('dead', id, `dead-lettered on attempt ${failure.attempts}: ${failure.reason}`),
    )
    .on('retry', ({ id, attempt, error, delayMs }) => {
      tell(
        'retry',
        `${orderOf.get(id)}  attempt ${attempt} failed (${(error as Error).message}), next in ${delayMs / 1000} s`,
      );
    });

  tell('step', `Publishing ${ORDERS.length} orders`);
  await publish(
    broker,
    billing.source,
    ORDERS.map((order) => ({ body: JSON.stringify(order), key: order.id })),
  );
  await changes.until(() => endings.length === ORDERS.length);

  tell('step', 'The dead letters');
  const letters = deadLetters(broker, billing);
  for await (const { key, failure } of letters.list()) {
    tell('dead', `${key}  ${failure.reason}, ${failure.error?.name}: ${failure.error?.message}`);
  }

  tell('step', 'The gateway is back. Redriving the orders that ran out of attempts');
  backupIsDown = false;
  const { moved } = await letters.redrive({ where: { reason: 'exhausted' } });
  await changes.until(() => endings.length === ORDERS.length + moved);
  await consumer.stop();
  return [...endings.sort(), `${moved} redriven, ${await letters.count()} left in the dead-letter queue`];
}
