import type { Received } from '../wire.ts';

/** SQS never says that it has moved a message, so the oldest are forgotten. That costs only another run. */
const REMEMBERED = 100_000;

/**
 * SQS has no call that dead-letters a message: it moves one that has been received `maxReceiveCount` times. So a
 * rejected message is handed straight back, without running, until that happens.
 */
export class Rejections {
  readonly #counts = new Map<string | undefined, number>();
  readonly #attempts: number;

  /** A message that has been received more than `attempts` times counts as rejected, by whichever consumer. */
  constructor(attempts: number) {
    this.#attempts = attempts;
  }

  add({ id, count }: Received): void {
    this.#counts.set(id, count);
    if (this.#counts.size > REMEMBERED) this.#counts.delete(this.#counts.keys().next().value);
  }

  has({ id, count }: Received): boolean {
    if (count > this.#attempts) return true;
    const rejectedAt = this.#counts.get(id);
    if (rejectedAt === undefined) return false;
    // A count that has started again belongs to a message that was moved back from the dead-letter queue.
    if (count <= rejectedAt) this.#counts.delete(id);
    return count > rejectedAt;
  }
}
