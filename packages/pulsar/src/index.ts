import { type Broker, createBroker } from '@redeliver/core/driver';
import { refuseExtra } from '@redeliver/core/internal';
import { pulsarDriver } from './driver.ts';
import { type PulsarOptions, toSettings } from './options.ts';

export type { PulsarOptions } from './options.ts';

/** Apache Pulsar, from a URL such as `pulsar://localhost:6650?admin=http://localhost:8080`, or from options. */
export function pulsar(options: string | PulsarOptions, ...extra: never[]): Broker {
  refuseExtra('pulsar()', extra, 'Give one object, with the URL as its "url".');
  return createBroker(pulsarDriver(toSettings(options)));
}
pulsar.schemes = ['pulsar', 'pulsar+ssl'];
