import { notProvisioned } from '@redeliver/core/driver';
import { pollUntil } from '@redeliver/core/internal';
import type { Replies } from 'amqplib';
import type { Connection } from '../connection.ts';
import { countQueue } from '../topology/describe.ts';

/** How long to wait for another reader to finish, before reading what that one leaves. */
const TURN_MS = 5000;

export interface Turn {
  readonly total: number;
  readonly alone: boolean;
}

export async function readyIn(connection: Connection, queue: string): Promise<Replies.AssertQueue> {
  const counts = await countQueue(connection, queue);
  if (!counts) throw notProvisioned(`The queue "${queue}"`);
  return counts;
}

/** Waits until no other reader holds messages of the queue. */
export async function awaitTurn(connection: Connection, queue: string, signal: AbortSignal): Promise<Turn> {
  const giveUpAt = performance.now() + TURN_MS;
  let turn = { total: 0, alone: false };
  await pollUntil(async () => {
    const { messageCount, consumerCount } = await readyIn(connection, queue);
    turn = { total: messageCount, alone: consumerCount === 0 };
    return turn.alone || performance.now() > giveUpAt;
  }, signal);
  return turn;
}
