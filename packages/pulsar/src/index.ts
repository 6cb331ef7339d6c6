import { type Broker, createBroker } from '@redeliver/core/driver';
import { pulsarDriver } from './driver.ts';
import { type PulsarOptions, toSettings } from './options.ts';

export type { PulsarOptions } from './options.ts';

/** Apache Pulsar, from a URL such as `pulsar://localhost:6650?admin=http://localhost:8080`, or from options. */
export function pulsar(options: string | PulsarOptions): Broker {
  return createBroker(pulsarDriver(toSettings(options)));
}
pulsar.schemes = ['pulsar', 'pulsar+ssl'];
