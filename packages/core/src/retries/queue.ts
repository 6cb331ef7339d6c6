import type { RetryCursor, StoredRetry } from '../contract/operations.ts';
import type { Content } from '../contract/wire.ts';
import { type Failure, toFailure } from '../dead-letters/failure.ts';
import { type State, usableTime } from '../envelope/envelope.ts';
import { ownState, unpack } from '../envelope/unpack.ts';
import { FailedMessage } from '../operations/message.ts';
import type { Purpose, ScannableQueue } from '../operations/scan.ts';
import type { Binding } from '../topology/plan.ts';

/** A message that has failed and will run again. Its `failure` is of its last run, with a short form of the error. */
export class WaitingRetry extends FailedMessage<Omit<Failure, 'reason'>> {
  /** The earliest next run, in epoch milliseconds. */
  readonly dueAt: number | undefined;
  readonly #state: State;

  constructor(content: Content, state: State) {
    const { reason: _, ...failure } = toFailure(state);
    super(content, { ...failure, error: state.last?.error, failedAt: state.last?.at });
    this.dueAt = state.due;
    this.#state = state;
  }

  /** The envelope's state for a copy that is due at once. */
  static dueNow(retry: WaitingRetry): State {
    return { ...retry.#state, due: undefined };
  }
}

/** A subscription's waiting retries, as far as its broker shows them. */
export class RetryQueue implements ScannableQueue<WaitingRetry> {
  readonly binding: Binding;
  #cursor: RetryCursor | undefined;
  /** Messages that wait with no state of ours, as another library's retries do. */
  #foreign = 0;

  constructor(binding: Binding) {
    this.binding = binding;
  }

  /** Retries that cannot be listed. It is final once a scan has ended. */
  get unreachable(): number {
    return (this.#cursor?.hidden ?? 0) + this.#foreign;
  }

  async open(purpose: Purpose, signal: AbortSignal): Promise<RetryCursor> {
    const { runtime, route } = this.binding;
    const cursor = await (runtime.driver.openRetries?.(route, purpose, signal) ?? this.#allHidden(signal));
    this.#cursor = cursor;
    this.#foreign = 0;
    return cursor;
  }

  read(stored: StoredRetry): WaitingRetry | undefined {
    const { content, state } = unpack(stored);
    const { source, group } = this.binding.route;
    const own = ownState(state, this.binding.route);
    if (stored.inPlace) {
      // If another tool moved a dead letter back, its attempts started again, so its old state does not count.
      const {
        attempts = 0,
        since = usableTime(stored.storedAt),
        redrives,
        canary,
      } = (own?.dead ? undefined : own) ?? {};
      const { count, dueAt: due } = stored.inPlace;
      return new WaitingRetry(content, { source, group, attempts: attempts + count, since, due, redrives, canary });
    }
    if (!own) this.#foreign++;
    const waits = own && !own.dead && (own.attempts > 0 || own.due !== undefined);
    return waits ? new WaitingRetry(content, own) : undefined;
  }

  async #allHidden(signal: AbortSignal): Promise<RetryCursor> {
    const { runtime, route, plan } = this.binding;
    const { waiting, partial } = await runtime.driver.count(route, signal);
    const estimate = plan.approximateCounts
      ? `${plan.broker} hides waiting retries, and its count of them lags.`
      : undefined;
    const nothing = async (): Promise<never[]> => [];
    const done = async (): Promise<void> => {};
    return {
      hidden: waiting,
      partial: partial?.waiting ?? estimate,
      next: nothing,
      remove: nothing,
      keep: done,
      close: done,
    };
  }
}
