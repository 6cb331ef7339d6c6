import type { Driver, Result } from '@redeliver/core/driver';

const FAILED: Result = {
  status: 'failed',
  transient: true,
  cause: new Error('This part of the batch was made to fail.'),
};

/** While `active` says so, a third of each batch of copies, acks and retries never reaches the broker, and is reported as failed. */
export function failBatchesInPart(driver: Driver, random: () => number, active: () => boolean): void {
  const inPart = async <T>(
    items: readonly T[],
    call: (items: readonly T[]) => Promise<Result[]>,
  ): Promise<Result[]> => {
    if (!active()) return call(items);
    const spared = items.map(() => random() > 1 / 3);
    const results = spared.includes(true) ? await call(items.filter((_, index) => spared[index])) : [];
    return spared.map((through) => (through ? (results.shift() as Result) : FAILED));
  };

  const send = driver.send.bind(driver);
  const open = driver.open.bind(driver);
  driver.send = (to, messages, signal) => inPart(messages, (some) => send(to, some, signal));
  driver.open = async (...args) => {
    const receiver = await open(...args);
    const ack = receiver.ack.bind(receiver);
    const defer = receiver.defer?.bind(receiver);
    receiver.ack = (deliveries, signal) => inPart(deliveries, (some) => ack(some, signal));
    if (defer) receiver.defer = (items, signal) => inPart(items, (some) => defer(some, signal));
    return receiver;
  };
}
