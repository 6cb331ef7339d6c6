import type { Route } from '@redeliver/core/driver';
import { ladderUpTo } from '@redeliver/core/internal';
import type { Channel, Replies } from 'amqplib';
import type { Connection } from '../connection.ts';
import { ACCESS_REFUSED, ifDenied, NOT_FOUND, PRECONDITION_FAILED, RESOURCE_LOCKED, replyCode } from '../errors.ts';
import { queuesOf, tiersOf } from './names.ts';

// What AMQP alone can tell of a topology, without changing it.

export type Settings = Readonly<Record<string, string | number | boolean>>;

/** RabbitMQ takes no TTL above ten years. */
const LONGEST_TTL_MS = 315_360_000_000;
/** Queues have fewer settings than this. */
const MAX_GUESSES = 24;

async function find<T>(connection: Connection, check: (channel: Channel) => Promise<T>): Promise<T | undefined> {
  try {
    return await connection.withChannel(check);
  } catch (error) {
    // A queue whose node is down is NOT_FOUND too, with a different text.
    if (replyCode(error) === NOT_FOUND && /NOT_FOUND - no /.test(String(error))) return undefined;
    throw error;
  }
}

export function findQueue(connection: Connection, queue: string): Promise<Replies.AssertQueue | undefined> {
  return find(connection, (channel) => channel.checkQueue(queue));
}

/**
 * Like `findQueue`, with figures that can be trusted. The broker reports a quorum queue that has no leader, or takes
 * 250 ms to answer, as having no messages and no consumers. A `get` does wait for the leader.
 */
export async function countQueue(connection: Connection, queue: string): Promise<Replies.AssertQueue | undefined> {
  const first = await findQueue(connection, queue);
  if (!first || first.messageCount + first.consumerCount > 0) return first;
  const second = await findQueue(connection, queue);
  if (!second || second.messageCount + second.consumerCount > 0) return second;
  const head = await connection
    .withChannel((channel) => channel.get(queue))
    // The leader of a queue with a single active consumer refuses it, which is an answer too.
    .catch((error) => (replyCode(error) === RESOURCE_LOCKED ? false : ifDenied(false as const)(error)));
  return head ? { ...second, messageCount: head.fields.messageCount + 1 } : findQueue(connection, queue);
}

export async function hasExchange(connection: Connection, exchange: string): Promise<boolean> {
  return (await find(connection, (channel) => channel.checkExchange(exchange))) !== undefined;
}

/**
 * The wait queues of every policy that the group has had. Tiers are provisioned shortest first, so the first gap ends them.
 * `denied` names the queue at which this user's permissions ended the search.
 */
export async function findWaitQueues(
  connection: Connection,
  route: Route,
  lookUp = findQueue,
): Promise<{ found: Replies.AssertQueue[]; denied?: string }> {
  const { wait } = queuesOf(route);
  const found: Replies.AssertQueue[] = [];
  for (const tierMs of ladderUpTo(LONGEST_TTL_MS)) {
    const queue = await lookUp(connection, wait(tierMs)).catch(ifDenied('denied' as const));
    if (queue === 'denied') return { found, denied: wait(tierMs) };
    if (queue) found.push(queue);
    else if (!tiersOf(route).includes(tierMs)) break;
  }
  return { found };
}

/** The setting that a refused declaration names, with the value that the broker has for it. */
export function differenceIn(refusal: string): [name: string, value: Settings[string] | undefined] | undefined {
  const parts =
    /inequivalent arg '([\w-]+)' for .* but current is (?:none|'(.*)'|the value '(.*)' of type '(\w+)')"?$/s.exec(
      refusal,
    );
  if (!parts) return undefined;
  const [, name = '', bare, typed, type] = parts;
  const text = bare ?? typed;
  if (text === undefined || type === 'longstr') return [name, text];
  return [name, text === 'true' || text === 'false' ? text === 'true' : /^-?\d+$/.test(text) ? Number(text) : text];
}

/**
 * The settings of something that exists. A declaration that differs is refused with the first difference, so correcting
 * a guess until it passes reads them all. `undefined` if this user may not declare it, or the refusal was cut short.
 */
async function discover(
  connection: Connection,
  guess: Settings,
  declare: (channel: Channel, settings: Settings) => Promise<unknown>,
): Promise<Settings | undefined> {
  const settings = { ...guess };
  for (let guesses = 0; guesses < MAX_GUESSES; guesses++) {
    try {
      await connection.withChannel((channel) => declare(channel, settings));
      return settings;
    } catch (error) {
      if (replyCode(error) !== PRECONDITION_FAILED && replyCode(error) !== ACCESS_REFUSED) throw error;
      const difference = differenceIn((error as Error).message);
      if (!difference) return undefined;
      const [name, value] = difference;
      if (value === undefined) delete settings[name];
      else settings[name] = value;
    }
  }
  return undefined;
}

export function declareQueue(channel: Channel, queue: string, settings: Settings): Promise<unknown> {
  const { durable, auto_delete, ...rest } = settings;
  return channel.assertQueue(queue, { durable: durable === true, autoDelete: auto_delete === true, arguments: rest });
}

export function declareExchange(channel: Channel, exchange: string, settings: Settings): Promise<unknown> {
  const { type, durable, auto_delete, internal, ...rest } = settings;
  const flags = { durable: durable === true, autoDelete: auto_delete === true, internal: internal === true };
  return channel.assertExchange(exchange, String(type), { ...flags, arguments: rest });
}

export function describeQueue(connection: Connection, queue: string, guess: Settings): Promise<Settings | undefined> {
  return discover(connection, guess, (channel, settings) => declareQueue(channel, queue, settings));
}

export function describeExchange(
  connection: Connection,
  exchange: string,
  guess: Settings,
): Promise<Settings | undefined> {
  return discover(connection, guess, (channel, settings) => declareExchange(channel, exchange, settings));
}

/** How often a queue takes a message back before it gives up on it. From RabbitMQ 4 a quorum queue always does. */
export function returnLimit(settings: Settings, majorVersion: number): number {
  if (settings['x-queue-type'] !== 'quorum') return Number.POSITIVE_INFINITY;
  const limit = Number(settings['x-delivery-limit'] ?? (majorVersion >= 4 ? 20 : Number.POSITIVE_INFINITY));
  return limit < 0 && majorVersion >= 4 ? Number.POSITIVE_INFINITY : limit;
}
