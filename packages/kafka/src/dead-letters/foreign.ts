import type { ForeignFailure, Headers } from '@redeliver/core/driver';

/** The values of a header, oldest first: Spring adds one on each hop. */
function texts(headers: Headers, name: string): string[] {
  const values = Object.hasOwn(headers, name) ? [headers[name]].flat() : [];
  return values.filter((value) => typeof value === 'string');
}

function fromSpring(headers: Headers, prefix: string): ForeignFailure | undefined {
  const all = (name: string): string[] => texts(headers, `${prefix}${name}`);
  // The exception itself is the container's wrapper around what the listener threw.
  const name = all('exception-cause-fqcn').at(-1) ?? all('exception-fqcn').at(-1);
  // Later hops name Spring's own retry topics and their groups.
  const [source] = all('original-topic');
  if (name === undefined && source === undefined) return undefined;
  const message = all('exception-message').at(-1) ?? '';
  return {
    source,
    group: all('original-consumer-group')[0],
    error: name === undefined ? undefined : { name, message, stack: all('exception-stacktrace').at(-1) },
  };
}

function fromConnect(headers: Headers): ForeignFailure | undefined {
  const last = (name: string): string | undefined => texts(headers, `__connect.errors.${name}`).at(-1);
  const source = last('topic');
  if (source === undefined) return undefined;
  const name = last('exception.class.name');
  const message = last('exception.message') ?? '';
  return { source, error: name === undefined ? undefined : { name, message, stack: last('exception.stacktrace') } };
}

/** What Spring Kafka, with or without its retry topics, or Kafka Connect wrote on a dead letter. */
export function foreignFailure(headers: Headers): ForeignFailure | undefined {
  return fromSpring(headers, 'kafka_dlt-') ?? fromSpring(headers, 'kafka_') ?? fromConnect(headers);
}
