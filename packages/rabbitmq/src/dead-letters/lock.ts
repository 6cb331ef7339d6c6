import { abortable, type Lock, type Route } from '@redeliver/core/driver';
import { dial } from '../connection.ts';
import { ACCESS_REFUSED, RESOURCE_LOCKED, replyCode } from '../errors.ts';
import type { Config } from '../options.ts';
import { queuesOf } from '../topology/names.ts';

/** The broker drops a silent connection after two to three of these. */
const HEARTBEAT_SECONDS = 12;

/**
 * For a user who may not declare the lock's queue. Operations may then overlap, but never on one message, since a cursor
 * holds each letter alone until it is removed.
 */
const NO_LOCK: Lock = { renew: async () => true, release: async () => {} };

/** The lock is an exclusive queue: only one connection can have it, and it goes when that connection does. */
export async function tryLock(config: Config, route: Route, signal: AbortSignal): Promise<Lock | undefined> {
  const queue = queuesOf(route).lock;
  let lost = false;
  const onClose = (): void => {
    lost = true;
  };
  const connection = await dial(config, { purpose: 'lock', heartbeatSeconds: HEARTBEAT_SECONDS }, signal);
  try {
    const channel = await abortable(connection.channel(onClose), signal);
    const options = { exclusive: true, durable: false, arguments: { 'x-queue-type': 'classic' } };
    await abortable(channel.assertQueue(queue, options), signal);
    return {
      async renew(limited) {
        await abortable(channel.checkQueue(queue).catch(onClose), limited);
        return !lost;
      },
      async release(limited) {
        // Closing deletes it too, but perhaps only after the next holder has asked.
        await abortable(channel.deleteQueue(queue), limited).catch(() => {});
        await connection.close(limited);
      },
    };
  } catch (error) {
    await connection.close(signal);
    if (replyCode(error) === RESOURCE_LOCKED) return undefined;
    if (replyCode(error) === ACCESS_REFUSED) return NO_LOCK;
    throw error;
  }
}
