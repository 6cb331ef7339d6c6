import { randomBytes } from 'node:crypto';
import { adminCall } from '../admin-call.ts';
import { sleep } from '../clock.ts';
import type { ReplyBox } from '../contract/operations.ts';
import { RedeliverError } from '../errors.ts';
import { listing } from '../operations/listing.ts';
import { formatMs } from '../options.ts';
import { countsOf } from '../topology/counts.ts';
import type { Binding } from '../topology/plan.ts';
import type { DeadLetter } from './letter.ts';
import { DeadLetterQueue } from './queue.ts';

const OUTCOMES = ['handled', 'dead', 'discarded'];
/** Replies are polled for, at pauses that double between these. */
const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 200;
/** How often to look for a canary that died without a reply: the broker moved it, or an earlier release ran it. */
const COUNT_EVERY_MS = 3000;

/** Why a redrive stopped after its canaries. */
export interface CanaryStop {
  /** Set if a canary stopped the redrive: the ids of those that came back dead. */
  readonly deadCanaries?: readonly string[];
  /** Set if none came back dead, but these were not seen to succeed. `partial` says why. */
  readonly inconclusiveCanaries?: readonly string[];
}

interface Canary {
  readonly id: string;
  readonly redrives: number;
  outcome?: string;
}

/** Letters that are redriven ahead of the rest. Each carries a token, which its consumer sends back with the outcome. */
export class Canaries {
  readonly #binding: Binding;
  readonly #box: ReplyBox;
  readonly #byToken = new Map<string, Canary>();
  readonly #unregister: () => void;
  #closing: Promise<void> | undefined;
  #lastError = '';

  static async open(binding: Binding, signal: AbortSignal | undefined): Promise<Canaries> {
    const { runtime, route } = binding;
    const { replies, name } = runtime.driver;
    if (!replies)
      throw new RedeliverError('UNSUPPORTED', `On ${name} a canary cannot be seen to succeed. Use limit instead.`);
    return new Canaries(binding, await adminCall(runtime, signal, (limited) => replies.open(route, limited)));
  }

  private constructor(binding: Binding, box: ReplyBox) {
    this.#binding = binding;
    this.#box = box;
    this.#unregister = binding.runtime.beforeClose(() => this.close());
  }

  get size(): number {
    return this.#byToken.size;
  }

  /** Returns the token and the reply address for the letter's envelope. */
  add({ id, failure }: DeadLetter): string {
    const token = randomBytes(8).toString('hex');
    this.#byToken.set(token, { id, redrives: failure.redrives });
    return `${token} ${this.#box.address}`;
  }

  /** Resolves to `undefined` as soon as every canary has succeeded. */
  async watch(waitMs: number, signal: AbortSignal | undefined): Promise<(CanaryStop & { why: string }) | undefined> {
    const { clock } = this.#binding.runtime;
    const all = [...this.#byToken.values()];
    const idsOf = (outcome: string | undefined): string[] =>
      all.filter((it) => it.outcome === outcome).map(({ id }) => id);
    const undecided = (): boolean =>
      idsOf(undefined).length > 0 && all.every(({ outcome = 'handled' }) => outcome === 'handled');
    const endAt = clock.monotonic() + waitMs;
    let countedAt = clock.monotonic();
    let searchedCount = -1;
    let pollMs = FIRST_POLL_MS;
    for (
      await this.#readReplies(signal);
      undecided() && !signal?.aborted && clock.monotonic() < endAt;
      await this.#readReplies(signal)
    ) {
      await sleep(clock, pollMs, signal);
      pollMs = Math.min(2 * pollMs, LONGEST_POLL_MS);
      if (clock.monotonic() - countedAt < COUNT_EVERY_MS) continue;
      // A search reads the whole queue, so it runs only when the count of dead letters has changed.
      const count = (await this.#tolerate(countsOf(this.#binding, signal)))?.deadLetters ?? searchedCount;
      if (count !== searchedCount) await this.#tolerate(this.#search(signal));
      [searchedCount, countedAt] = [count, clock.monotonic()];
    }

    const [dead, discarded, unseen] = [idsOf('dead'), idsOf('discarded'), idsOf(undefined)];
    if (dead.length > 0) return { deadCanaries: dead, why: 'A canary came back dead.' };
    if (discarded.length + unseen.length === 0) return undefined;
    const why =
      discarded.length > 0
        ? 'A canary failed, and a rule of the policy discarded it.'
        : `${unseen.length} of ${all.length} canaries were not seen to succeed ${signal?.aborted ? 'before the stop' : `within ${formatMs(waitMs)}`}. ` +
          `They may be queued, running or waiting for a retry, or no consumer is running that can reply.${this.#lastError}`;
    return { inconclusiveCanaries: [...discarded, ...unseen], why };
  }

  close(): Promise<void> {
    this.#closing ??= adminCall(this.#binding.runtime, undefined, (signal) => this.#box.close(signal))
      .catch(() => {})
      .finally(this.#unregister);
    return this.#closing;
  }

  async #readReplies(signal: AbortSignal | undefined): Promise<void> {
    const { runtime } = this.#binding;
    if (this.#closing) throw runtime.closedError();
    for (const reply of (await this.#tolerate(adminCall(runtime, signal, (limited) => this.#box.read(limited)))) ??
      []) {
      const [token = '', outcome = ''] = reply.split(' ');
      const canary = this.#byToken.get(token);
      // A message can run twice, and then a failure outweighs a success.
      if (canary && OUTCOMES.includes(outcome) && (canary.outcome ?? 'handled') === 'handled') canary.outcome = outcome;
    }
  }

  async #search(signal: AbortSignal | undefined): Promise<void> {
    const byId = new Map([...this.#byToken.values()].map((canary) => [`${canary.redrives + 1} ${canary.id}`, canary]));
    for await (const { id, failure } of listing(new DeadLetterQueue(this.#binding), '', { signal })) {
      const canary = byId.get(`${failure.redrives} ${id}`);
      if (canary) canary.outcome ??= 'dead';
    }
  }

  /** The canaries have been sent, so an error must not cost the caller its result. At worst it leaves them inconclusive. */
  #tolerate<T>(work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: Error) => {
      if (error instanceof RedeliverError) this.#lastError = ` Meanwhile: ${error.message}`;
      return undefined;
    });
  }
}
