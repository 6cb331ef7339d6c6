import type { LetterCursor, StoredLetter } from '../contract/letters.ts';
import { isCount, usableTime } from '../envelope/envelope.ts';
import { bounded } from '../envelope/error-info.ts';
import { ownState, unpack } from '../envelope/unpack.ts';
import type { Purpose, ScannableQueue } from '../operations/scan.ts';
import type { Binding } from '../topology/plan.ts';
import { toFailure } from './failure.ts';
import { frameworkFailure } from './frameworks.ts';
import { DeadLetter } from './letter.ts';
import { ownerByBroker, ownerByFramework } from './owner.ts';

/** A subscription's letters in its dead-letter queue, which may hold other subscriptions' too. */
export class DeadLetterQueue implements ScannableQueue<DeadLetter> {
  readonly binding: Binding;
  readonly mayBeShared: boolean;
  readonly #adopted: boolean;
  #sawOther = false;
  /** Up to two routing keys that letters were published with. A second one suggests a second owner. */
  readonly #routingKeys = new Set<string>();
  /** Some letter's routing key is the only sign of its owner. */
  #sawOnlyRoutingKey = false;

  constructor(binding: Binding) {
    const queues = binding.plan.resources.filter(({ role }) => role === 'dead-letters');
    this.binding = binding;
    this.#adopted = queues.some(({ adopted }) => adopted);
    this.mayBeShared = this.#adopted || queues.some(({ shared }) => shared);
  }

  /** Whether what has been read so far points to a second owner. */
  get showsOthers(): boolean {
    return this.#sawOther || (this.#sawOnlyRoutingKey && this.#routingKeys.size > 1);
  }

  open(purpose: Purpose, signal: AbortSignal): Promise<LetterCursor> {
    const { runtime, route } = this.binding;
    return runtime.driver.openDeadLetters(route, purpose, signal);
  }

  read(stored: StoredLetter): DeadLetter | undefined {
    const letter = this.#toLetter(stored);
    if (!letter) this.#sawOther = true;
    else if (!letter.unowned) this.#recordRoutingKey(letter.subject);
    return letter;
  }

  #toLetter(stored: StoredLetter): DeadLetter | undefined {
    const { binding } = this;
    const { content, state } = unpack(stored);
    const own = ownState(state, binding.route);
    if (own?.dead) return new DeadLetter(content, toFailure(own));
    // Another group's dead letter is skipped. Its retry state counts only in an adopted queue: in ours, someone may have
    // copied that message into our source, and the broker then dead-lettered it for us.
    if (state && !own && (state.dead || this.#adopted)) return undefined;

    const { foreign = {}, storedAt } = stored;
    const framework = frameworkFailure(content.headers);
    // A framework's headers may be left from an earlier failure elsewhere, so they name the owner only in an adopted queue.
    const byFramework = this.#adopted && !own ? ownerByFramework(framework, binding) : undefined;
    const claims = [ownerByBroker(foreign, binding), byFramework];
    if (claims.includes('other') && !claims.includes('ours')) return undefined;
    this.#sawOther ||= claims.includes('other');
    const unowned = this.mayBeShared && !own && (claims.includes('other') || !claims.includes('ours'));
    this.#sawOnlyRoutingKey ||= unowned && framework.routingKey !== undefined;
    this.#recordRoutingKey(framework.routingKey);

    const { source, group } = binding.route;
    const error = framework.error ?? foreign.error;
    const failure = {
      reason: 'broker',
      attempts: [foreign.attempts, own?.attempts].find(isCount) ?? 0,
      error: error && bounded(error),
      source,
      group,
      publishedAt: own?.since,
      failedAt: usableTime(storedAt),
      redrives: own?.redrives ?? 0,
    } as const;
    return new DeadLetter(content, failure, unowned);
  }

  #recordRoutingKey(key: string | undefined): void {
    if (key !== undefined && this.#routingKeys.size < 2) this.#routingKeys.add(key);
  }
}
