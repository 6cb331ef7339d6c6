import type { BrokerRuntime } from '../broker.ts';
import { asBuffer } from '../bytes.ts';
import { nextTurn } from '../clock.ts';
import type { Destination, Outgoing } from '../contract/driver.ts';
import type { Batching, Result } from '../contract/result.ts';
import type { Content, WireRules } from '../contract/wire.ts';
import { pack } from '../envelope/pack.ts';
import { Queue } from '../kit/queue.ts';
import { isRepeatable, PATIENCE_MS, partsOf, sendOnce, sendPatiently } from '../send.ts';

interface Call {
  readonly messages: readonly Outgoing[];
  /** The keys whose order it must keep. */
  readonly keys: readonly string[];
  /** When it was made, by `performance.now()`. */
  readonly at: number;
  resolve(results: Result[]): void;
}

const ONE_AT_A_TIME: Batching = { size: 1, concurrent: 1 };
const MAX_CALLS_IN_A_SEND = 5000;

/**
 * Carries the calls of `publish` to one source. Calls that overlap share sends, which start in the order of the calls.
 * Several sends may be open, but never two with the same key, so repeating one that failed cannot reorder a key.
 */
export class Publisher {
  readonly #runtime: BrokerRuntime;
  readonly #to: Destination;
  readonly #rules: WireRules;
  readonly #batching: Batching;
  readonly #queue = new Queue<Call>();
  readonly #openSends = new Set<Promise<unknown>>();
  readonly #openKeys = new Set<string>();
  #queuedMessages = 0;
  /** Open sends that have more to write. No later one may start meanwhile. */
  #unfinished = 0;
  /** When the broker last took a send. Time in the queue before that does not count as an outage. */
  #movedAt = 0;
  #scheduled = false;

  constructor(runtime: BrokerRuntime, to: Destination) {
    this.#runtime = runtime;
    this.#to = to;
    this.#rules = runtime.driver.rules(to);
    this.#batching = this.#rules.publishing ?? ONE_AT_A_TIME;
  }

  /** Resolves to a result for each message, and never rejects. */
  publish(contents: readonly Content[]): Promise<Result[]> {
    const messages = contents.map((content) => pack(content, this.#rules));
    const keys = this.#rules.unordered || this.#batching.concurrent === 1 ? [] : keysOf(contents);
    this.#queuedMessages += messages.length;
    this.#schedule();
    return new Promise((resolve) => this.#queue.push({ messages, keys, at: performance.now(), resolve }));
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    nextTurn(this.#startSends);
  }

  /** Shares what is queued among the sends that may start, so that the broker works on one while we write the next. */
  readonly #startSends = (): void => {
    this.#scheduled = false;
    const { size, concurrent } = this.#batching;
    while (this.#openSends.size < concurrent && this.#unfinished === 0) {
      const calls = this.#take(Math.max(size, this.#queuedMessages / (concurrent - this.#openSends.size)));
      if (calls.length === 0) return;
      this.#start(calls);
    }
  };

  /** The first calls, until they have `wanted` messages or one has a key that is in an open send. */
  #take(wanted: number): Call[] {
    const calls: Call[] = [];
    let taken = 0;
    for (let call = this.#queue.peek(); call && taken < wanted; call = this.#queue.peek()) {
      if (calls.length === MAX_CALLS_IN_A_SEND || call.keys.some((key) => this.#openKeys.has(key))) break;
      calls.push(this.#queue.shift() as Call);
      taken += call.messages.length;
    }
    this.#queuedMessages -= taken;
    return calls;
  }

  #start(calls: readonly Call[]): void {
    const messages: Outgoing[] = [];
    for (const call of calls) {
      for (const message of call.messages) messages.push(message);
      for (const key of call.keys) this.#openKeys.add(key);
    }
    const send = this.#send(messages, (calls.at(-1) as Call).at, [...this.#openSends]).then((results) => {
      if (results.at(-1)?.status !== 'failed') this.#movedAt = performance.now();
      this.#openSends.delete(send);
      let next = 0;
      for (const call of calls) {
        for (const key of call.keys) this.#openKeys.delete(key);
        call.resolve(results.slice(next, next + call.messages.length));
        next += call.messages.length;
      }
      if (this.#queue.size > 0) this.#schedule();
    });
    this.#openSends.add(send);
  }

  /** Only a first try overlaps other sends. Repeats, and sends that need several parts, go one by one in their order. */
  async #send(messages: Outgoing[], calledAt: number, earlier: Promise<unknown>[]): Promise<Result[]> {
    const [runtime, to] = [this.#runtime, this.#to];
    const since = (): number => Math.max(this.#movedAt, calledAt);
    const patienceMs = (): number => since() + PATIENCE_MS - performance.now();
    if (this.#rules.unordered) return sendPatiently(runtime, to, messages, since());
    if (partsOf(messages, this.#rules).length !== 1) {
      return this.#alone(earlier, () => sendPatiently(runtime, to, messages, since()));
    }
    const results = await sendOnce(runtime, to, messages, patienceMs());
    if (!results.some(isRepeatable)) return results;
    if (results.some(({ status }) => status === 'done')) this.#movedAt = performance.now();
    return this.#alone(earlier, async () => {
      if (patienceMs() <= 0) return results;
      const failed = messages.filter((_, index) => isRepeatable(results[index] as Result));
      const repeated = (await sendPatiently(runtime, to, failed, since())).values();
      return results.map((result) => (isRepeatable(result) ? (repeated.next().value as Result) : result));
    });
  }

  async #alone(earlier: Promise<unknown>[], send: () => Promise<Result[]>): Promise<Result[]> {
    this.#unfinished++;
    await Promise.all(earlier);
    const results = await send();
    this.#unfinished--;
    return results;
  }
}

function keysOf(contents: readonly Content[]): string[] {
  const keys: string[] = [];
  for (const { key } of contents)
    if (key !== undefined) keys.push(typeof key === 'string' ? key : asBuffer(key).toString());
  return keys;
}
