import { type Broker, type ConsumeOptions, consume, RedeliverError, type Subscription } from '@redeliver/core';
import { abortable, createBroker, notProvisioned, unreachable } from '@redeliver/core/driver';
import { assertSafe, bind, Lazy, oneOf, refuseExtra, toMs } from '@redeliver/core/internal';
import { Rejections } from '../consume/rejections.ts';
import { Settler } from '../consume/settler.ts';
import { sqsDriverOf } from '../driver.ts';
import { unlessMissingOrDenied } from '../errors.ts';
import { inBatches } from '../protocol/batches.ts';
import { Batch } from './batch.ts';
import { deliveriesOf, type SqsEvent } from './event.ts';
import { driverFor, type Setup } from './invocation.ts';
import { Renewal } from './renewal.ts';

export interface LambdaOptions<T = undefined> extends Omit<ConsumeOptions<T>, 'lease' | 'breaker'> {
  /**
   * Set it only if the event source mapping has `ReportBatchItemFailures`: otherwise Lambda deletes the messages that
   * are reported. Retries then wait in place, and never fail the invocation. Default false, which is safe with both.
   */
  readonly reportBatchItemFailures?: boolean;
}

export type LambdaHandler = (
  event: SqsEvent,
  context?: { getRemainingTimeInMillis?(): number },
) => Promise<{ batchItemFailures: { itemIdentifier: string }[] }>;

const LONGEST_INVOCATION_MS = 900_000;
/** Of the remaining time, a fifth and at most this much is kept for settling. */
const RESERVE_MS = 3000;

/** The function for an SQS event source mapping, with the same policy, backoff and dead letters as `consume`. */
export function lambdaHandler<T = undefined>(
  broker: Broker,
  given: LambdaOptions<T>,
  ...extra: never[]
): LambdaHandler {
  refuseExtra('lambdaHandler()', extra, 'Put all options, the handler too, in the second.');
  const { reportBatchItemFailures = false, ...options } = given ?? {};
  const reports = oneOf('reportBatchItemFailures', reportBatchItemFailures, [true, false]);
  const driver = sqsDriverOf(broker);
  const binding = bind(broker, options as Subscription);
  const { queue, native, records: recordsQueue } = driver.topologyOf(binding.route);
  for (const name of ['lease', 'breaker']) {
    if (name in options) throw new RedeliverError('UNSUPPORTED', `Lambda does the receiving, so remove "${name}".`);
  }
  const timeoutMs = toMs('timeout', options.timeout ?? LONGEST_INVOCATION_MS);
  const renewal = new Renewal(binding, options.renewDeadLetters !== false);

  const setups = new Lazy<Setup>(async () => {
    await assertSafe(binding);
    const [records, attributes = {}] = await binding.runtime.call(LONGEST_INVOCATION_MS, undefined, (signal) =>
      Promise.all([driver.recordsOf(binding.route, signal), queue.attributes(signal).catch(unlessMissingOrDenied)]),
    );
    if (queue.fifo && recordsQueue && !records) {
      throw notProvisioned(`Queue "${recordsQueue.name}", which counts FIFO attempts for Lambda,`);
    }
    const rejections = native ? new Rejections(binding.route.attempts) : undefined;
    return { driver, queue, records, attributes, reports, rejections };
  });

  return async (event, context) => {
    const batch = new Batch(deliveriesOf(event, queue.name), queue.fifo);
    const remainingMs = context?.getRemainingTimeInMillis?.() ?? LONGEST_INVOCATION_MS;
    const reserveMs = Math.min(remainingMs / 5, RESERVE_MS);
    const stopAt = performance.now() + remainingMs - reserveMs;
    const [stopping, givingUp] = [new AbortController(), new AbortController()];
    const timers = [
      setTimeout(
        () => stopping.abort(unreachable('SQS in the time that this invocation had')),
        remainingMs - reserveMs,
      ),
      setTimeout(() => givingUp.abort(), remainingMs - reserveMs / 4),
    ];
    try {
      const setup = await setups.get(stopping.signal);
      const settler = new Settler(queue);
      // Otherwise SQS would give the messages to another invocation while this one runs them.
      if (Number(setup.attributes.VisibilityTimeout ?? 0) * 1000 < remainingMs) {
        await inBatches(batch.waiting, (some) => settler.renew(some, Math.ceil(remainingMs / 1000), stopping.signal));
      }
      const consumer = await consume(createBroker(driverFor(setup, batch, givingUp.signal)), {
        ...options,
        // The batch keeps the order, since core would keep it by waiting in memory.
        ordering: undefined,
        // A run that had nearly the whole invocation has failed. If it were merely interrupted, it would return for ever.
        timeout: Math.max(1, Math.min(timeoutMs, (stopAt - performance.now()) * 0.9)),
      });
      await batch.changes.until(() => batch.finished, stopping.signal);
      await consumer.stop({ drain: 0 });
      // Otherwise the FIFO messages that did not run would block their group for the queue's whole visibility timeout.
      await inBatches(batch.waiting, (some) => settler.release(some, givingUp.signal));
      await abortable(renewal.runIfDue(setup.records, stopAt - performance.now()), givingUp.signal).catch(() => {});
    } finally {
      for (const timer of timers) clearTimeout(timer);
    }

    const { left } = batch;
    if (reports || left.length === 0) return { batchItemFailures: left.map(({ id = '' }) => ({ itemIdentifier: id })) };
    throw new RedeliverError(
      'BATCH_INCOMPLETE',
      `${left.length} of ${event.Records.length} messages stay in queue "${queue.name}" for a retry, and this error keeps Lambda ` +
        'from deleting them. To avoid it, turn on ReportBatchItemFailures in the mapping, then pass reportBatchItemFailures: true.',
    );
  };
}
