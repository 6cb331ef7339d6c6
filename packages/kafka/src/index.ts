import { type Broker, createBroker } from '@redeliver/core/driver';
import { refuseExtra } from '@redeliver/core/internal';
import { createDriver } from './driver.ts';
import { type KafkaOptions, settingsOf } from './options.ts';

export type { KafkaOptions } from './options.ts';

/** A Kafka cluster, from a URL such as `kafka://localhost:9092` or from options. It connects on first use. */
export function kafka(options: string | KafkaOptions, ...extra: never[]): Broker {
  refuseExtra('kafka()', extra, 'Give one object, with the URL as its "url".');
  return createBroker(createDriver(settingsOf(options)));
}
kafka.schemes = ['kafka', 'kafka+ssl'];
