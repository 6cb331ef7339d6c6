import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** What can go wrong between a client and its broker. */
export interface Faults {
  /** Passes nothing on, as when packets vanish. With `'answers'` the broker still gets every request. */
  stall(what?: 'everything' | 'answers'): void;
  /** Breaks the open connections, and drops what a stall has held. New connections work. */
  cut(): void;
  /** Breaks the open connections and every new one, as when the broker is down. */
  refuse(): void;
  /** Ends a stall or a refusal. What a stall has held arrives late. */
  restore(): void;
  /** How many connections clients have begun, refused ones included. */
  readonly connections: number;
}

export interface TcpProxy extends Faults, AsyncDisposable {
  /** On 127.0.0.1. */
  readonly port: number;
  close(): Promise<void>;
}

interface Direction {
  readonly from: Socket;
  readonly to: Socket;
  readonly answers: boolean;
}

/** Starts a TCP proxy on a free loopback port, in front of another loopback port. */
export async function startProxy(targetPort: number): Promise<TcpProxy> {
  const directions = new Set<Direction>();
  let state: 'open' | 'refusing' | 'everything' | 'answers' = 'open';
  let connections = 0;

  function regulate({ from, to, answers }: Direction): void {
    if (state === 'everything' || (state === 'answers' && answers) || to.writableNeedDrain) from.pause();
    else from.resume();
  }

  function carry(direction: Direction): void {
    const { from, to } = direction;
    directions.add(direction);
    from.on('data', (chunk) => to.write(chunk) || from.pause());
    to.on('drain', () => regulate(direction));
    from.on('end', () => to.end());
    from.on('error', () => to.destroy());
    from.on('close', () => directions.delete(direction));
    regulate(direction);
  }

  function enter(next: typeof state): void {
    state = next;
    directions.forEach(regulate);
  }

  function sever(next: typeof state): void {
    for (const { from } of directions) from.destroy();
    state = next;
  }

  const server = createServer({ noDelay: true }, (client) => {
    connections++;
    if (state === 'refusing') return void client.on('error', () => {}).resetAndDestroy();
    const broker = connect({ host: '127.0.0.1', port: targetPort, noDelay: true });
    carry({ from: client, to: broker, answers: false });
    carry({ from: broker, to: client, answers: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  async function close(): Promise<void> {
    sever('refusing');
    await new Promise((closed) => server.close(closed));
  }

  return {
    port: (server.address() as AddressInfo).port,
    get connections() {
      return connections;
    },
    stall: (what = 'everything') => enter(what),
    restore: () => enter('open'),
    cut: () => sever('open'),
    refuse: () => sever('refusing'),
    close,
    [Symbol.asyncDispose]: close,
  };
}
