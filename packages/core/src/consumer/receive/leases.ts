import { batched } from '../../batcher.ts';
import type { Result } from '../../contract/result.ts';
import { callForEach } from '../../send.ts';
import type { HeldMessage } from './held-message.ts';
import type { HeldMessages } from './held-messages.ts';
import type { OpenReceiver } from './open-receiver.ts';

export interface LeaseHolder<M extends HeldMessage> {
  readonly held: HeldMessages<M>;
  isSettling(message: M): boolean;
  lose(messages: M[]): void;
}

/** Renews the lease of every held message until the receiver closes. A message whose lease has run out is lost. */
export function keepLeases<M extends HeldMessage>(open: OpenReceiver, holder: LeaseHolder<M>): void {
  const { runtime, receiver, closed } = open;
  const { lease } = receiver;
  if (!lease) return;
  const { clock } = runtime;
  const { durationMs } = lease;

  const renew = batched(receiver.limits.settle, async (messages: M[]) => {
    const askedAt = clock.monotonic();
    const deliveries = messages.map((message) => message.delivery);
    const call = (signal: AbortSignal): Promise<Result[]> => lease.renew(deliveries, signal);
    const results = await callForEach(runtime, messages, closed, call, durationMs / 2);
    const lost: M[] = [];
    for (const [index, message] of messages.entries()) {
      const result = results[index] as Result;
      message.call = undefined;
      if (result.status === 'done') message.leasedAt = askedAt;
      else if (result.status === 'lost') lost.push(message);
      else open.report(result.cause);
    }
    if (lost.length > 0) holder.lose(lost);
    return results;
  });

  const tick = (): void => {
    const now = clock.monotonic();
    const expired: M[] = [];
    for (const message of holder.held.toArray()) {
      const ageMs = now - message.leasedAt;
      // An outcome is still worth sending after the lease has run out: the broker may not have noticed.
      if (ageMs >= durationMs && !holder.isSettling(message)) expired.push(message);
      else if (ageMs >= durationMs / 3) message.call ??= renew(message);
    }
    cancel = clock.after(durationMs / 6, tick);
    if (expired.length > 0) holder.lose(expired);
  };
  let cancel = clock.after(durationMs / 6, tick);
  closed.addEventListener('abort', () => cancel());
}
