import { sleep } from '../clock.ts';
import { Scan, withScan } from '../operations/scan.ts';
import type { Binding } from '../topology/plan.ts';
import { countsOf } from '../topology/provision.ts';
import type { DeadLetter } from './letter.ts';
import { LetterPile } from './pile.ts';

const POLL_MS = 500;
/** Brokers' figures lag, and some leave out a message that a handler is running. */
const QUIET_MS = 5000;

/**
 * Watches letters that have just been redriven, and resolves to the ids of those that come back dead. It ends when one
 * does, when the group has had nothing to do for a while, or after `waitMs`.
 */
async function watchCanaries(
  binding: Binding,
  sent: readonly DeadLetter[],
  waitMs: number,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const { clock } = binding.runtime;
  const redrives = new Map(sent.map(({ id, failure }) => [id, failure.redrives]));
  const isBack = ({ id, failure }: DeadLetter): boolean =>
    failure.redrives > (redrives.get(id) ?? Number.POSITIVE_INFINITY);
  const search = (): Promise<string[]> =>
    withScan(Scan.open(new LetterPile(binding), 'read'), async (pass) => {
      const ids: string[] = [];
      for (let page = await pass.next(1000); page && !signal?.aborted; page = await pass.next(1000)) {
        ids.push(...page.filter(isBack).map((letter) => letter.id));
      }
      return ids;
    });

  const endAt = clock.now() + waitMs;
  let busyAt = clock.now();
  let searched = (await countsOf(binding)).deadLetters;
  while (clock.now() < Math.min(endAt, busyAt + QUIET_MS) && !signal?.aborted) {
    await sleep(clock, POLL_MS, signal);
    const { backlog, waiting, deadLetters } = await countsOf(binding);
    if (backlog + waiting > 0) busyAt = clock.now();
    // A search reads the whole queue, so it waits for a sign that something has arrived.
    const back = deadLetters > searched ? await search() : [];
    if (back.length > 0) return back;
    searched = deadLetters;
  }
  return search();
}

export interface CanaryStop {
  /** Set if a canary stopped the redrive: the ids of those that came back dead. */
  readonly deadCanaries?: readonly string[];
  /** Set if none came back dead, but these were not seen to succeed. `partial` says why. */
  readonly inconclusiveCanaries?: readonly string[];
}

/** Letters that are redriven ahead of the rest. */
export class Canaries {
  readonly #binding: Binding;
  readonly #sent: DeadLetter[] = [];

  static async open(binding: Binding, _signal: AbortSignal | undefined): Promise<Canaries> {
    return new Canaries(binding);
  }

  private constructor(binding: Binding) {
    this.#binding = binding;
  }

  get size(): number {
    return this.#sent.length;
  }

  add(letter: DeadLetter): string {
    this.#sent.push(letter);
    return '';
  }

  async watch(waitMs: number, signal: AbortSignal | undefined): Promise<(CanaryStop & { why: string }) | undefined> {
    const longestMs = Math.max(waitMs, this.#binding.plan.worstMs + 10_000);
    const deadCanaries = await watchCanaries(this.#binding, this.#sent, longestMs, signal);
    return deadCanaries.length > 0 ? { deadCanaries, why: 'A canary came back dead.' } : undefined;
  }

  async close(): Promise<void> {}
}
