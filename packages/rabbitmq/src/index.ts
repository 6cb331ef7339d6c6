import { type Broker, createBroker } from '@redeliver/core/driver';
import { refuseExtra } from '@redeliver/core/internal';
import { RabbitDriver } from './driver.ts';
import { type RabbitMqOptions, readOptions } from './options.ts';

export type { RabbitMqOptions } from './options.ts';

/** A RabbitMQ broker, from a URL such as `amqps://user:password@host/vhost` or from options. */
export function rabbitmq(options: string | RabbitMqOptions, ...extra: never[]): Broker {
  refuseExtra('rabbitmq()', extra, 'Give one object, with the URL as its "url".');
  return createBroker(new RabbitDriver(readOptions(options)));
}
rabbitmq.schemes = ['amqp', 'amqps'];
