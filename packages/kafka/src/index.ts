import { type Broker, createBroker } from '@redeliver/core/driver';
import { createDriver } from './driver.ts';
import { type KafkaOptions, settingsOf } from './options.ts';

export type { KafkaOptions } from './options.ts';

/** A Kafka cluster, from a URL such as `kafka://localhost:9092` or from options. It connects on first use. */
export function kafka(options: string | KafkaOptions): Broker {
  return createBroker(createDriver(settingsOf(options)));
}
kafka.schemes = ['kafka', 'kafka+ssl'];
