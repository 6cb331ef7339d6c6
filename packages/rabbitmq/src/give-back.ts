import { type Connection, closeChannel } from './connection.ts';
import type { Feed } from './feed.ts';

const RETURN_MS = 3000;

/**
 * Closes the feeds of one queue, and so returns what they hold. The queue hears of a closed channel only after we do, so
 * each waits until the messages of the last are ready again. That cannot be seen if another reader takes them.
 */
export async function giveBackInOrder(connection: Connection, feeds: readonly Feed[], alone: boolean): Promise<void> {
  // One that still consumes tells other readers to wait, so it goes last.
  const open = feeds.toSorted((a, b) => a.prefetch - b.prefetch);
  if (!open[0]) return;
  const { queue } = open[0];
  const watcher = await connection.channel();
  const accountedFor = async (): Promise<number> => {
    const { messageCount } = await watcher.checkQueue(queue);
    return open.reduce((sum, { unsettled }) => sum + unsettled, messageCount);
  };
  const all = await accountedFor();
  let waits = alone;
  for (let feed = open.shift(); feed; feed = open.shift()) {
    await closeChannel(feed.channel);
    const giveUpAt = performance.now() + RETURN_MS;
    while (waits && (await accountedFor()) < all) waits = performance.now() < giveUpAt;
  }
}
