import { notProvisioned } from '@redeliver/core/driver';
import { pollUntil } from '@redeliver/core/internal';
import type { Replies } from 'amqplib';
import type { Connection } from '../connection.ts';
import { countQueue } from '../topology/describe.ts';

/** How long to wait for another reader to finish, before reading what that one leaves. */
const WAIT_MS = 5000;

export interface QueueState {
  readonly total: number;
  readonly alone: boolean;
}

export async function readyIn(connection: Connection, queue: string): Promise<Replies.AssertQueue> {
  const counts = await countQueue(connection, queue);
  if (!counts) throw notProvisioned(`The queue "${queue}"`);
  return counts;
}

/** Waits until no other reader holds messages of the queue. */
export async function awaitOtherReaders(
  connection: Connection,
  queue: string,
  signal: AbortSignal,
): Promise<QueueState> {
  const giveUpAt = performance.now() + WAIT_MS;
  let state = { total: 0, alone: false };
  await pollUntil(async () => {
    const { messageCount, consumerCount } = await readyIn(connection, queue);
    state = { total: messageCount, alone: consumerCount === 0 };
    return state.alone || performance.now() > giveUpAt;
  }, signal);
  return state;
}
