import { type BatchObservableCallback, diag, type Meter } from '@opentelemetry/api';
import { type Broker, counts, deadLetters, plan, type Subscription } from '@redeliver/core';
import { destination } from './attributes.ts';

/** Finding the oldest letter means reading some, which hides them for a moment on some brokers and costs money on one. */
const REREAD_MS = 5 * 60_000;
/** Only this many letters are read. The age is exact where the queue is oldest first. */
const SAMPLE = 1000;

/** Returns the function that removes the gauges. */
export function addGauges(broker: Broker, subscription: Subscription, meter: Meter): () => void {
  const attributes = destination(broker, plan(broker, subscription));
  const gauge = (name: string, unit: string, description: string) =>
    meter.createObservableGauge(name, { unit, description });
  const backlog = gauge('redeliver.backlog', '{message}', 'Messages that the group has not settled');
  const waiting = gauge('redeliver.retries.waiting', '{message}', 'Retries that the broker holds');
  const dead = gauge('redeliver.dead_letters', '{message}', 'Messages in the dead-letter queue');
  const age = gauge('redeliver.dead_letters.oldest_age', 's', 'Time since the oldest dead letter failed');
  const partial = gauge(
    'redeliver.counts.partial',
    '1',
    '1 while the backlog or the waiting retries may be counted too low',
  );

  let last: { readAt: number; ageMs: number | undefined; count: number } | undefined;
  /** `undefined` if no letter of this subscription that has a time was read. */
  const oldestAgeMs = async (count: number): Promise<number | undefined> => {
    if (count === 0) {
      last = undefined;
      return 0;
    }
    if (!last || count < last.count || performance.now() - last.readAt > REREAD_MS) {
      const summary = await deadLetters(broker, subscription).summary({ limit: SAMPLE });
      last = { readAt: performance.now(), ageMs: summary.oldestAgeMs, count };
    } else last.count = count;
    return last.ageMs === undefined ? undefined : last.ageMs + performance.now() - last.readAt;
  };

  const collect: BatchObservableCallback = async (result) => {
    try {
      const now = await counts(broker, subscription);
      result.observe(backlog, now.backlog, attributes);
      result.observe(waiting, now.waiting, attributes);
      result.observe(partial, now.partial?.backlog || now.partial?.waiting ? 1 : 0, attributes);
      // A partial count is not reported: it could drop to zero, and end an alert.
      if (now.partial?.deadLetters) return;
      result.observe(dead, now.deadLetters, attributes);
      const ageMs = await oldestAgeMs(now.deadLetters);
      if (ageMs !== undefined) result.observe(age, ageMs / 1000, attributes);
    } catch (error) {
      diag.warn(`The gauges of "${subscription.source}" could not be read.`, error);
    }
  };
  const gauges = [backlog, waiting, dead, age, partial];
  meter.addBatchObservableCallback(collect, gauges);
  return () => meter.removeBatchObservableCallback(collect, gauges);
}
