import type { BrokerRuntime } from './broker.ts';
import { chunks } from './chunks.ts';
import { reconnectDelayMs, sleep, systemClock } from './clock.ts';
import type { Destination, Outgoing } from './contract/driver.ts';
import { allEnd, type Result } from './contract/result.ts';
import type { WireRules } from './contract/wire.ts';
import { resultOf } from './kit/driver-errors.ts';

/** The longest that one batch of sends or settlements may take before it counts as failed. */
export const BATCH_TIMEOUT_MS = 30_000;

/** How long a send by a publisher or an operator is repeated through an outage. */
export const PATIENCE_MS = 30_000;

/** A call that has a result for each item, also when it throws. */
export async function callForEach(
  runtime: BrokerRuntime,
  items: readonly unknown[],
  signal: AbortSignal | undefined,
  call: (signal: AbortSignal) => Promise<Result[]>,
  timeoutMs = BATCH_TIMEOUT_MS,
): Promise<Result[]> {
  try {
    const results = await runtime.call(timeoutMs, signal, call);
    if (results.length === items.length) return results;
    throw new Error(`The ${runtime.driver.name} driver gave ${results.length} results for ${items.length} items.`);
  } catch (cause) {
    const result = resultOf(cause);
    // One message may be to blame, so a whole call is never a refusal of each.
    return allEnd(items, result.status === 'refused' ? { status: 'failed', transient: false, cause } : result);
  }
}

/** It failed for a passing reason. */
export const isRepeatable = (result: Result): boolean => result.status === 'failed' && result.transient;

/** Even with its patience used up, a call gets this long to be answered. */
const LEAST_TIMEOUT_MS = 1000;

/**
 * Calls again with the items that failed for a passing reason, for up to `patienceMs`. A round that gets some done renews
 * the patience, since a throttled broker is not down. `call` must not reject.
 */
export async function repeatTransient<T>(
  runtime: BrokerRuntime,
  items: readonly T[],
  patienceMs: number,
  call: (items: T[], timeoutMs: number) => Promise<Result[]>,
): Promise<Result[]> {
  let giveUpAt = performance.now() + patienceMs;
  const results = new Array<Result>(items.length);
  let pending = items.map((_, index) => index);
  for (let failures = 1; pending.length > 0; failures++) {
    const tried = await call(
      pending.map((index) => items[index] as T),
      Math.max(giveUpAt - performance.now(), LEAST_TIMEOUT_MS),
    );
    pending = pending.filter((index, at) => {
      const result = tried[at] as Result;
      results[index] = result;
      return isRepeatable(result);
    });
    if (tried.some((result) => result.status === 'done')) {
      runtime.reached = true;
      giveUpAt = performance.now() + PATIENCE_MS;
    }
    const delayMs = reconnectDelayMs(failures);
    const wrongAddress = !runtime.reached && failures >= 4;
    if (pending.length === 0 || wrongAddress || performance.now() + delayMs >= giveUpAt) break;
    await sleep(systemClock, delayMs);
  }
  return results;
}

const MAX_MESSAGES = 5000;
export const MAX_SEND_BYTES = 16 * 2 ** 20;

/** Splits messages into the parts that each fit one call of `Driver.send`. */
export function partsOf(messages: readonly Outgoing[], { maxPerSend = MAX_MESSAGES }: WireRules): Outgoing[][] {
  return chunks(messages, { count: maxPerSend, bytes: MAX_SEND_BYTES, sizeOf: (each) => each.body?.length ?? 0 });
}

/** One try at sending one part. It never rejects. */
export async function sendOnce(
  runtime: BrokerRuntime,
  to: Destination,
  part: readonly Outgoing[],
  timeoutMs: number,
): Promise<Result[]> {
  const send = (signal: AbortSignal): Promise<Result[]> => runtime.driver.send(to, part, signal);
  const results = await callForEach(runtime, part, undefined, send, Math.max(timeoutMs, LEAST_TIMEOUT_MS));
  runtime.reached ||= results.some((result) => result.status === 'done');
  return results;
}

/**
 * Sends any number of messages in order, and rides out an outage that began no earlier than `since`, a
 * `performance.now()`. After a part that failed it sends no more. It never rejects.
 */
export async function sendPatiently(
  runtime: BrokerRuntime,
  to: Destination,
  messages: readonly Outgoing[],
  since = performance.now(),
): Promise<Result[]> {
  const send = (some: Outgoing[], timeoutMs: number): Promise<Result[]> => sendOnce(runtime, to, some, timeoutMs);
  const results: Result[] = [];
  let outage: Result | undefined;
  for (const part of partsOf(messages, runtime.driver.rules(to))) {
    const patienceMs = PATIENCE_MS - (results.length === 0 ? performance.now() - since : 0);
    const sent = outage ? allEnd(part, outage) : await repeatTransient(runtime, part, patienceMs, send);
    outage = sent.find((result) => result.status === 'failed');
    results.push(...sent);
  }
  return results;
}
