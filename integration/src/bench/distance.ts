import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A proxy that delays what clients send, as a network would. It also counts the requests of a client that sends one at a time. */
export class Distance {
  calls = 0;
  /** The connections whose request has no answer yet. */
  readonly open = new Set<Socket>();
  readonly #roundTripMs: number;

  constructor(roundTripMs: number) {
    this.#roundTripMs = roundTripMs;
  }

  /** Listens `at` a loopback address, in front of `port` on 127.0.0.1. Resolves to its own port. */
  async before(port: number, at = { host: '127.0.0.1', port: 0 }): Promise<number> {
    const server = createServer({ noDelay: true }, (client) => {
      const broker = connect({ host: '127.0.0.1', port, noDelay: true });
      client.on('data', (chunk) => {
        if (!this.open.has(client)) this.calls++;
        this.open.add(client);
        setTimeout(() => broker.write(chunk), this.#roundTripMs);
      });
      broker.on('data', () => this.open.delete(client)).pipe(client);
      broker.on('error', () => {}).on('close', () => client.destroy());
      client.on('error', () => {});
      client.on('close', () => {
        this.open.delete(client);
        // What the client sent last is still on its way.
        setTimeout(() => broker.end(), this.#roundTripMs);
      });
    });
    await once(server.listen(at).unref(), 'listening');
    return (server.address() as AddressInfo).port;
  }
}
