import { textOf } from '../body.ts';
import type { ForeignFailure } from '../contract/letters.ts';
import type { Headers } from '../contract/wire.ts';

/** What a messaging framework wrote on a message as it gave up on it. */
export interface FrameworkFailure extends ForeignFailure {
  /** The queue that it failed in. */
  readonly queue?: string | undefined;
  /** The routing key that it was published with, if the framework does not name the queue. */
  readonly routingKey?: string | undefined;
}

/** The values of a header, oldest first: some frameworks add one on each hop. */
type Read = (name: string) => string[];

function errorOf(
  name: string | undefined,
  message: string | undefined,
  stack: string | undefined,
): ForeignFailure['error'] {
  if ((name ?? message ?? stack) === undefined) return undefined;
  return { name: name ?? /^[\w$.]+/.exec(stack ?? '')?.[0] ?? 'Error', message: message ?? '', stack };
}

/** A name, or an address such as `rabbitmq://host/vhost/billing?durable=true`. */
const queueIn = (address: string | undefined): string | undefined =>
  address?.includes('://') ? address.split('?')[0]?.split('/').at(-1) : address;

const springKafka =
  (prefix: string) =>
  (all: Read): FrameworkFailure => ({
    // Later hops name Spring's own retry topics and their groups.
    source: all(`${prefix}original-topic`)[0],
    group: all(`${prefix}original-consumer-group`)[0],
    error: errorOf(
      // The exception itself is the container's wrapper around what the listener threw.
      all(`${prefix}exception-cause-fqcn`).at(-1) ?? all(`${prefix}exception-fqcn`).at(-1),
      all(`${prefix}exception-message`).at(-1),
      all(`${prefix}exception-stacktrace`).at(-1),
    ),
  });

function springAmqp(all: Read): FrameworkFailure {
  const [exchange] = all('x-original-exchange');
  const [routingKey] = all('x-original-routingKey');
  // The default exchange delivers to the queue that the routing key names.
  return exchange === '' ? { queue: routingKey } : { source: exchange, routingKey };
}

const FRAMEWORKS: readonly ((all: Read) => FrameworkFailure)[] = [
  springKafka('kafka_dlt-'),
  springKafka('kafka_'),
  // Spring Cloud Stream. Spring AMQP writes its exception in the same headers.
  springKafka('x-'),
  springAmqp,
  (all) => {
    const last = (name: string): string | undefined => all(`__connect.errors.${name}`).at(-1);
    const error = errorOf(last('exception.class.name'), last('exception.message'), last('exception.stacktrace'));
    return { source: last('topic'), error };
  },
  (all) => {
    const exception = (name: string): string | undefined => all(`NServiceBus.ExceptionInfo.${name}`)[0];
    const error = errorOf(exception('ExceptionType'), exception('Message'), exception('StackTrace'));
    return { queue: all('NServiceBus.FailedQ')[0], error };
  },
  // MassTransit
  (all) => {
    const fault = (name: string): string | undefined => all(`MT-Fault-${name}`)[0];
    const error = errorOf(fault('ExceptionType'), fault('Message'), fault('StackTrace'));
    return { queue: queueIn(fault('InputAddress')), error };
  },
  // Rebus
  (all) => {
    const [details] = all('rbs2-error-details');
    const name = /[\w.]{1,200}Exception\b/.exec(details?.slice(0, 1000) ?? '')?.[0];
    return { queue: all('rbs2-source-queue')[0], error: errorOf(name, details, undefined) };
  },
];

const FRAMEWORK_HEADER = /^(?:kafka_|x-original-|x-exception-|__connect\.|NServiceBus\.|MT-Fault-|rbs2-)/;

/** Reads the headers of Spring (AMQP, Kafka and Cloud Stream), Kafka Connect, NServiceBus, MassTransit and Rebus. */
export function frameworkFailure(headers: Headers): FrameworkFailure {
  if (!Object.keys(headers).some((name) => FRAMEWORK_HEADER.test(name))) return {};
  const all: Read = (name) =>
    [headers[name] ?? []]
      .flat()
      .map((value) => (value instanceof Uint8Array ? textOf(value) : value))
      .filter((value) => typeof value === 'string');
  const found = FRAMEWORKS.map((read) => read(all));
  const owner = found.find(({ source, queue, routingKey }) => source ?? queue ?? routingKey);
  return { ...owner, error: found.find(({ error }) => error)?.error };
}
