import { type BatchObservableCallback, diag, type Meter } from '@opentelemetry/api';
import { type Broker, counts, deadLetters, plan, type Subscription } from '@redeliver/core';
import { destination } from './attributes.ts';

/** Finding the oldest letter means reading some, which hides them for a moment on some brokers and costs money on one. */
const REREAD_MS = 5 * 60_000;
/** Where the queue has no order, the oldest of this many stands for the oldest. */
const SAMPLE = 100;

/** Returns the function that removes the gauges. */
export function addGauges(broker: Broker, subscription: Subscription, meter: Meter): () => void {
  const attributes = destination(broker, plan(broker, subscription));
  const gauge = (name: string, unit: string, description: string) =>
    meter.createObservableGauge(name, { unit, description });
  const backlog = gauge('redeliver.backlog', '{message}', 'Messages that the group has not settled');
  const waiting = gauge('redeliver.retries.waiting', '{message}', 'Retries that the broker holds');
  const dead = gauge('redeliver.dead_letters', '{message}', 'Messages in the dead-letter queue');
  const age = gauge('redeliver.dead_letters.oldest_age', 's', 'Time since the oldest dead letter failed');

  let last: { readAt: number; ageMs: number; count: number } | undefined;
  const oldestAgeMs = async (count: number): Promise<number> => {
    if (count === 0) last = undefined;
    else if (!last || count < last.count || Date.now() - last.readAt > REREAD_MS) {
      const summary = await deadLetters(broker, subscription).summary({ limit: SAMPLE });
      last = { readAt: Date.now(), ageMs: summary.oldestAgeMs ?? 0, count };
    } else last.count = count;
    return last ? last.ageMs + Date.now() - last.readAt : 0;
  };

  const collect: BatchObservableCallback = async (result) => {
    try {
      const now = await counts(broker, subscription);
      result.observe(backlog, now.backlog, attributes);
      result.observe(waiting, now.waiting, attributes);
      result.observe(dead, now.deadLetters, attributes);
      result.observe(age, (await oldestAgeMs(now.deadLetters)) / 1000, attributes);
    } catch (error) {
      diag.warn(`The gauges of "${subscription.source}" could not be read.`, error);
    }
  };
  const gauges = [backlog, waiting, dead, age];
  meter.addBatchObservableCallback(collect, gauges);
  return () => meter.removeBatchObservableCallback(collect, gauges);
}
