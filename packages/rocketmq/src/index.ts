import { type Broker, createBroker } from '@redeliver/core/driver';
import { refuseExtra } from '@redeliver/core/internal';
import { RocketMqDriver } from './driver.ts';
import { type RocketMqOptions, readOptions } from './options.ts';

export type { RocketMqOptions } from './options.ts';

/** Apache RocketMQ 5, through its proxy: `rocketmq('rocketmq://localhost:8081?namesrv=localhost:9876')`. */
export function rocketmq(urlOrOptions: string | RocketMqOptions, ...extra: never[]): Broker {
  refuseExtra('rocketmq()', extra, 'Give one object, with the URL as its "url".');
  return createBroker(new RocketMqDriver(readOptions(urlOrOptions)));
}
rocketmq.schemes = ['rocketmq', 'rocketmq+ssl'];
