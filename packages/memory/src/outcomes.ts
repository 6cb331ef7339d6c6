import type { Consumer, ConsumerEvents } from '@redeliver/core';
import { refuseExtra } from '@redeliver/core/internal';

type Final = 'handled' | 'dead-letter' | 'discard';

/** How a message ended, with the fields of that event. */
export type Outcome = { [E in Final]: { readonly status: E } & ConsumerEvents[E] }[Final];

/**
 * Records how a consumer's messages end, on any broker. The function that it returns waits for the message with that id,
 * and hands out each ending once, so after a redrive it waits for the next.
 */
export function watchOutcomes(consumer: Consumer, ...extra: never[]): (id: string) => Promise<Outcome> {
  refuseExtra('watchOutcomes()', extra, 'It has no options.');
  const unclaimed = new Map<string, Outcome[]>();
  const awaited = new Map<string, ((outcome: Outcome) => void)[]>();
  for (const status of ['handled', 'dead-letter', 'discard'] as const) {
    consumer.on(status, (event) => {
      const outcome = Object.defineProperties({ status }, Object.getOwnPropertyDescriptors(event)) as Outcome;
      const resolve = shift(awaited, event.id);
      if (resolve) resolve(outcome);
      else push(unclaimed, event.id, outcome);
    });
  }
  return async (id) => shift(unclaimed, id) ?? new Promise((resolve) => push(awaited, id, resolve));
}

function push<T>(lists: Map<string, T[]>, id: string, item: T): void {
  if (!lists.get(id)?.push(item)) lists.set(id, [item]);
}

function shift<T>(lists: Map<string, T[]>, id: string): T | undefined {
  const list = lists.get(id);
  if (list?.length === 1) lists.delete(id);
  return list?.shift();
}
