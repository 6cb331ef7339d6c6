import { type Connection, closeChannel } from '../connection.ts';
import type { QueueReader } from '../protocol/queue-reader.ts';

const RETURN_MS = 3000;

/**
 * Closes the readers of one queue, and so returns what they hold. The queue hears of a closed channel only after we do, so
 * each waits until the messages of the last are ready again. That cannot be seen if another reader takes them.
 */
export async function requeueInOrder(
  connection: Connection,
  readers: readonly QueueReader[],
  alone: boolean,
): Promise<void> {
  // One that still consumes tells other readers to wait, so it goes last.
  const open = readers.toSorted((a, b) => a.prefetch - b.prefetch);
  if (!open[0]) return;
  const { queue } = open[0];
  const watcher = await connection.channel();
  const accountedFor = async (): Promise<number> => {
    const { messageCount } = await watcher.checkQueue(queue);
    return open.reduce((sum, { unsettled }) => sum + unsettled, messageCount);
  };
  const all = await accountedFor();
  let waits = alone;
  for (let reader = open.shift(); reader; reader = open.shift()) {
    await closeChannel(reader.channel);
    const giveUpAt = performance.now() + RETURN_MS;
    while (waits && (await accountedFor()) < all) waits = performance.now() < giveUpAt;
  }
}
