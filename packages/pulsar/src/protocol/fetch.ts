import { systemClock } from '@redeliver/core/driver';
import { Condition } from '@redeliver/core/internal';
import type { Consumer, ConsumerConfig, Message } from 'pulsar-client';
import { parsePosition } from './client-internals.ts';
import { compareMessages, type Position } from './position.ts';

export const LARGEST_FETCH = 500;
export const FETCH_BYTES = 8 * 1024 * 1024;

const LOOK_AGAIN_MS = 1000;
/** Time for a message that the client has already handed over to reach JavaScript. */
const HAND_OVER_MS = 20;

/** A call of `receive`, which cannot be cancelled. */
interface OpenReceive {
  readonly changed: Condition;
  outcome?: PromiseSettledResult<Message>;
}

const openReceives = new WeakMap<Consumer, OpenReceive>();

/** The consumer settings that `fetchSome` needs, for batches of at most `size`. */
export function fetching(size: number): Pick<ConsumerConfig, 'receiverQueueSize' | 'batchReceivePolicy'> {
  return {
    receiverQueueSize: 2 * size,
    batchReceivePolicy: { maxNumMessages: size, maxNumBytes: FETCH_BYTES, timeoutMs: 1 },
  };
}

/**
 * What the client has buffered, or else the next message, however long that takes. It goes on until it has `wanted`, but
 * only while more keep coming. It rejects when the consumer closes. A timed `receive` or a Reader would each block a thread
 * of Node's pool instead.
 */
export async function fetchSome(consumer: Consumer, wanted = 1, inOrder = true): Promise<Message[]> {
  let messages = openReceives.has(consumer) ? [] : await consumer.batchReceive();
  if (messages.length === 0) messages = await awaitNext(consumer, inOrder);
  while (messages.length < wanted && !openReceives.has(consumer)) {
    const more = await consumer.batchReceive();
    if (more.length === 0) break;
    messages.push(...more);
  }
  return messages;
}

/**
 * The client has a race: a message that arrives just as `receive` is called goes to the buffer, and the call goes on
 * waiting. The next message then overtakes it, and if there is none it is stranded. So the buffer is also read every
 * second, and with `inOrder` after each `receive`.
 */
async function awaitNext(consumer: Consumer, inOrder: boolean): Promise<Message[]> {
  const call = openReceives.get(consumer) ?? startReceive(consumer);
  const wait = (limitMs: number): Promise<void> => call.changed.within(systemClock, limitMs, () => !!call.outcome);
  let buffered: Message[] = [];
  do {
    await wait(LOOK_AGAIN_MS);
    if (inOrder || !call.outcome) buffered = await consumer.batchReceive();
    if (buffered.length > 0) await wait(HAND_OVER_MS);
  } while (!call.outcome && buffered.length === 0);
  if (!call.outcome) return buffered;

  openReceives.delete(consumer);
  if (call.outcome.status === 'rejected') throw call.outcome.reason;
  const received = call.outcome.value;
  buffered.splice(buffered[0] && precedes(buffered[0], received) ? 1 : 0, 0, received);
  return buffered;
}

function startReceive(consumer: Consumer): OpenReceive {
  const call: OpenReceive = { changed: new Condition() };
  openReceives.set(consumer, call);
  void Promise.allSettled([consumer.receive()]).then(([outcome]) => {
    call.outcome = outcome;
    call.changed.notify();
  });
  return call;
}

function precedes(a: Message, b: Message): boolean {
  const [first, second] = [a, b].map((each) => parsePosition(each.getMessageId().toString())) as [Position, Position];
  return first.partition === second.partition && compareMessages(first, second) < 0;
}
