import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Server } from 'node:net';
import { BrokerError } from './broker-error.ts';

// Below the range from which systems number outgoing connections, so none takes a port while its broker is down.
const lowest = 20_000;
const blocks = 750;
const blockSize = 16;

export interface Reservation {
  readonly ports: Readonly<Record<string, number>>;
  release(): void;
}

/**
 * Finds consecutive free loopback ports. Until `release`, it listens on the port before them, which keeps other
 * callers in any process away from the block even while the broker is not listening.
 */
export async function reservePorts(names: readonly string[]): Promise<Reservation> {
  if (names.length >= blockSize) {
    throw new BrokerError(
      'INVALID_OPTION',
      `A broker can have ${blockSize - 1} ports, not ${names.length}. Ask for fewer.`,
    );
  }
  const first = randomInt(blocks);
  for (let tried = 0; tried < blocks; tried++) {
    const base = lowest + ((first + tried) % blocks) * blockSize;
    const [marker, ...probes] = await Promise.all(Array.from({ length: blockSize }, (_, i) => listen(base + i)));
    for (const probe of probes) probe?.close();
    if (marker && probes.every(Boolean)) {
      marker.unref();
      return { ports: Object.fromEntries(names.map((name, i) => [name, base + 1 + i])), release: () => marker.close() };
    }
    marker?.close();
  }
  const range = `${lowest} to ${lowest + blocks * blockSize}`;
  throw new BrokerError('START_FAILED', `No ports are free on 127.0.0.1 from ${range}. Stop some brokers.`);
}

export async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

function listen(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).listen({ port, host: '127.0.0.1', exclusive: true });
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}
