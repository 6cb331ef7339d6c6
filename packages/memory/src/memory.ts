import { type Broker, createBroker, type Driver, RedeliverError } from '@redeliver/core/driver';
import { checkKeys, type Duration, oneOf, refuseExtra, toInteger, toMs } from '@redeliver/core/internal';
import { VirtualClock } from './clock.ts';
import { type DriverSettings, MemoryDriver } from './driver.ts';
import type { Faults } from './faults.ts';
import { MemoryStore } from './store.ts';

export interface MemoryOptions {
  /** Time moves only through `advance`. By default it also runs with the real clock. */
  readonly frozen?: boolean;
  /** With `'in-place'` a retry is the same message with a higher count, as on SQS and RocketMQ. Default `'copy'`. */
  readonly retries?: 'copy' | 'in-place';
  /** The body and the envelope together. Default 1 MiB. */
  readonly maxMessageBytes?: number;
  /** Deletes dead letters of this age, as SQS and RocketMQ do. By default they stay. */
  readonly retention?: Duration;
}

export interface MemoryBroker extends Broker {
  /** The broker's time, in epoch milliseconds. */
  now(): number;
  /** Moves time on, running each retry at its due time. With no duration, it finishes what can be done now. */
  advance(duration?: Duration): Promise<void>;
  /** Resolves when that much of the broker's time has passed. Await it in a handler that is to take time. */
  sleep(duration: Duration): Promise<void>;
  /** Another connection to the same messages, with faults of its own, as a second process would have. */
  connect(): MemoryBroker;
  readonly faults: Faults;
  /** For tests of Redeliver itself, or of a driver's wrapper. */
  internals(): { readonly store: MemoryStore; readonly driver: Driver };
}

function connect(store: MemoryStore, settings: DriverSettings): MemoryBroker {
  const driver = new MemoryDriver(store, settings);
  return Object.assign(createBroker(driver), {
    now: () => store.clock.now(),
    advance: async (duration: Duration = 0) => store.clock.advance(toMs('The duration', duration)),
    sleep: async (duration: Duration) => store.clock.sleep(toMs('The duration', duration)),
    connect: () => connect(store, settings),
    faults: driver.connection,
    internals: () => ({ store, driver }),
  });
}

/** A broker inside this process, for tests and demos. */
export function memory(options: MemoryOptions | string = {}, ...extra: never[]): MemoryBroker {
  refuseExtra('memory()', extra, 'Give the options in place of the URL.');
  if (typeof options === 'string' && !/^memory:(\/\/)?$/i.test(options.trim())) {
    throw new RedeliverError('INVALID_URL', 'The URL of the memory broker is memory:// with nothing after it.');
  }
  const given = typeof options === 'string' ? {} : options;
  checkKeys('memory()', given, ['frozen', 'retries', 'maxMessageBytes', 'retention']);
  const { frozen = false, retries = 'copy', maxMessageBytes = 2 ** 20 } = given;
  const retentionMs = given.retention === undefined ? undefined : toMs('retention', given.retention);
  return connect(new MemoryStore(new VirtualClock(oneOf('frozen', frozen, [true, false])), retentionMs), {
    inPlace: oneOf('retries', retries, ['copy', 'in-place']) === 'in-place',
    maxMessageBytes: toInteger('maxMessageBytes', maxMessageBytes, 1),
  });
}
memory.schemes = ['memory'];
