import { type Broker, type BrokerFactory, connect, RedeliverError } from '@redeliver/core';
import { schemeOf } from '@redeliver/core/internal';

/** The URL schemes of each driver. A driver is the package `@redeliver/<name>`, which exports a function of that name. */
export const DRIVERS = {
  sqs: ['sqs'],
  rabbitmq: ['amqp', 'amqps'],
  kafka: ['kafka', 'kafka+ssl'],
  rocketmq: ['rocketmq', 'rocketmq+ssl'],
  pulsar: ['pulsar', 'pulsar+ssl'],
  memory: ['memory'],
};

export function driverOf(broker: string | Broker): string {
  if (typeof broker !== 'string') return broker.name;
  const scheme = schemeOf(broker);
  const [name] = Object.entries(DRIVERS).find(([, schemes]) => schemes.includes(scheme ?? '')) ?? [];
  if (name) return name;
  const known = Object.values(DRIVERS).map(([first]) => `${first}://`);
  const problem = scheme ? `the scheme "${scheme}"` : 'no scheme';
  throw new RedeliverError('INVALID_URL', `The broker URL has ${problem}. Start it with one of ${known.join(', ')}.`);
}

async function load(name: string): Promise<BrokerFactory> {
  try {
    return (await import(`@redeliver/${name}`))[name];
  } catch (cause) {
    if (!/MODULE_NOT_FOUND$/.test(Object(cause).code)) throw cause;
    const missing = /'(.+?)'/.exec((cause as Error).message)?.[1];
    const message = `This broker needs the package ${missing}, which is not installed. Add it to the project that has the redeliver command.`;
    throw new RedeliverError('UNSUPPORTED', message, { cause });
  }
}

/** Each `host:port/path` of a URL. Hosts with no port are left out: `sqs://eu-west-1` may be any account. */
function addressesOf(given: string | Broker): string[] {
  const [, hosts = '', path = ''] =
    /\/\/(?:[^/?]*@)?([^/?]*)\/?([^?]*)/.exec(typeof given === 'string' ? given : '') ?? [];
  const withPorts = hosts
    .toLowerCase()
    .split(',')
    .filter((host) => /:\d+$/.test(host));
  return withPorts.map((host) => `${host.replace(/^(?:localhost|\[::1\]):/, '127.0.0.1:')}/${path}`);
}

/** The brokers that one run uses. A driver is imported only when a URL asks for it. */
export class Brokers {
  readonly #open = new Map<string | Broker, Broker>();
  readonly #prepare: ((driver: string) => Promise<void>) | undefined;

  constructor(prepare?: (driver: string) => Promise<void>) {
    this.#prepare = prepare;
  }

  /** The same URL gives the same broker. Nothing connects until it is used. */
  async open(given: string | Broker): Promise<Broker> {
    const known = this.#open.get(given);
    if (known) return known;
    const name = driverOf(given);
    await this.#prepare?.(name);
    const broker = typeof given === 'string' ? connect(given, [await load(name)]) : given;
    this.#open.set(given, broker);
    return broker;
  }

  /** Whether both point to the same server, judging by their URLs. */
  areSame(one: Broker, other: Broker): boolean {
    const addresses = (broker: Broker): string[] =>
      [...this.#open].flatMap(([given, opened]) => (opened === broker ? addressesOf(given) : []));
    return one === other || addresses(one).some((address) => addresses(other).includes(address));
  }

  /** A memory broker that this run made from a URL. What is stored there is gone when the command ends. */
  isEphemeral(broker: Broker): boolean {
    return broker.name === 'memory' && !this.#open.has(broker);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((broker) => broker.close()));
  }
}
