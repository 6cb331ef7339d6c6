import type { Consumer, ConsumerEvents } from '@redeliver/core';
import { Changes } from '@redeliver/core/driver';

type Final = 'handled' | 'dead-letter' | 'discard';

/** How a message ended, with the fields of that event. */
export type Outcome = { [E in Final]: { readonly status: E } & ConsumerEvents[E] }[Final];

/**
 * Records how a consumer's messages end, on any broker. The function that it returns waits for the message with that id,
 * and hands out each ending once, so after a redrive it waits for the next.
 */
export function watchOutcomes(consumer: Consumer): (id: string) => Promise<Outcome> {
  const unclaimed = new Map<string, Outcome[]>();
  const changes = new Changes();
  for (const status of ['handled', 'dead-letter', 'discard'] as const) {
    consumer.on(status, (event) => {
      unclaimed.set(event.id, [...(unclaimed.get(event.id) ?? []), { status, ...event } as Outcome]);
      changes.notify();
    });
  }
  return async (id) => {
    for (;;) {
      const outcome = unclaimed.get(id)?.shift();
      if (outcome) return outcome;
      await changes.until(() => Boolean(unclaimed.get(id)?.length));
    }
  };
}
