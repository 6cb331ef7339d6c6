import { randomBytes } from 'node:crypto';
import { sleep } from '../clock.ts';
import type { ReplyBox } from '../contract/operations.ts';
import { RedeliverError } from '../errors.ts';
import { listing } from '../operations/listing.ts';
import { formatMs } from '../options.ts';
import type { Binding } from '../topology/plan.ts';
import { ask, countsOf } from '../topology/provision.ts';
import type { DeadLetter } from './letter.ts';
import { DeadLetterQueue } from './queue.ts';

const OUTCOMES = ['handled', 'dead', 'discarded'];
const POLL_MS = 200;
/** How often to look for a canary that died without a reply: the broker moved it, or an earlier release ran it. */
const COUNT_EVERY_MS = 3000;

/** Why the other letters must stay. */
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
  #trouble = '';

  static async open(binding: Binding, signal: AbortSignal | undefined): Promise<Canaries> {
    const { runtime, route } = binding;
    const { replies, name } = runtime.driver;
    if (!replies)
      throw new RedeliverError('UNSUPPORTED', `On ${name} a canary cannot be seen to succeed. Use limit instead.`);
    return new Canaries(binding, await ask(runtime, signal, (limited) => replies.open(route, limited)));
  }

  private constructor(binding: Binding, box: ReplyBox) {
    this.#binding = binding;
    this.#box = box;
    this.#unregister = binding.runtime.beforeClose(() => this.close());
  }

  get size(): number {
    return this.#byToken.size;
  }

  /** Returns what its envelope must carry. */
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
    const goesOn = (): boolean =>
      idsOf(undefined).length > 0 && all.every(({ outcome = 'handled' }) => outcome === 'handled');
    const endAt = clock.monotonic() + waitMs;
    let countedAt = clock.monotonic();
    let searchedAt = -1;
    for (
      await this.#hear(signal);
      goesOn() && !signal?.aborted && clock.monotonic() < endAt;
      await this.#hear(signal)
    ) {
      await sleep(clock, POLL_MS, signal);
      if (clock.monotonic() - countedAt < COUNT_EVERY_MS) continue;
      // A search reads the whole queue, so it waits for a sign that something has arrived.
      const count = (await this.#attempt(countsOf(this.#binding, signal)))?.deadLetters ?? searchedAt;
      if (count !== searchedAt) await this.#attempt(this.#search(signal));
      [searchedAt, countedAt] = [count, clock.monotonic()];
    }

    const [dead, discarded, unseen] = [idsOf('dead'), idsOf('discarded'), idsOf(undefined)];
    if (dead.length > 0) return { deadCanaries: dead, why: 'A canary came back dead.' };
    if (discarded.length + unseen.length === 0) return undefined;
    const why =
      discarded.length > 0
        ? 'A canary failed, and a rule of the policy discarded it.'
        : `${unseen.length} of ${all.length} canaries were not seen to succeed ${signal?.aborted ? 'before the stop' : `within ${formatMs(waitMs)}`}. ` +
          `They may be queued, running or waiting for a retry, or no consumer is running that can reply.${this.#trouble}`;
    return { inconclusiveCanaries: [...discarded, ...unseen], why };
  }

  close(): Promise<void> {
    this.#closing ??= ask(this.#binding.runtime, undefined, (signal) => this.#box.close(signal))
      .catch(() => {})
      .finally(this.#unregister);
    return this.#closing;
  }

  async #hear(signal: AbortSignal | undefined): Promise<void> {
    const { runtime } = this.#binding;
    if (this.#closing) throw runtime.closedError();
    for (const reply of (await this.#attempt(ask(runtime, signal, (limited) => this.#box.read(limited)))) ?? []) {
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

  /** The canaries are sent by now, so trouble must not cost the caller its result. It can only leave them unseen. */
  #attempt<T>(work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: Error) => {
      if (error instanceof RedeliverError) this.#trouble = ` Meanwhile: ${error.message}`;
      return undefined;
    });
  }
}
