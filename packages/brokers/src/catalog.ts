import { inspect } from 'node:util';
import { BrokerError } from './broker-error.ts';
import type { Description } from './description.ts';
import { kafka } from './descriptions/kafka.ts';
import { pulsar } from './descriptions/pulsar.ts';
import { rabbitmq } from './descriptions/rabbitmq.ts';
import { rocketmq } from './descriptions/rocketmq.ts';
import { sqs } from './descriptions/sqs.ts';

export const catalog = { sqs, rabbitmq, kafka, rocketmq, pulsar };

export type BrokerName = keyof typeof catalog;
export type PortName<Name extends BrokerName> = (typeof catalog)[Name]['ports'][number];
export type OwnOptions<Name extends BrokerName> = Parameters<(typeof catalog)[Name]['launch']>[2];

export const brokerNames = Object.keys(catalog) as readonly BrokerName[];

/** Checks a name that came from outside the type system, such as a command line. */
export function brokerName(name: unknown): BrokerName {
  const known = brokerNames.find((candidate) => candidate === name);
  if (known) return known;
  throw new BrokerError(
    'UNKNOWN_BROKER',
    `There is no broker ${inspect(name)}. Choose from ${brokerNames.join(', ')}.`,
  );
}

export function describeBroker(name: BrokerName): Description {
  return catalog[brokerName(name)];
}
