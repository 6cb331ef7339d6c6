import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export const LATENCY_MS = 10;

/** Stands in front of the SQS emulator. It delays each request as a network would, and counts them. */
export class Distance {
  calls = 0;
  /** The connections whose request has no answer yet. */
  readonly open = new Set<Socket>();

  /** Resolves to the URL that leads through it. */
  async before(url: string): Promise<string> {
    const { port, hostname } = new URL(new URL(url).searchParams.get('endpoint') as string);
    const server = createServer({ noDelay: true }, (client) => {
      const broker = connect({ host: hostname, port: Number(port), noDelay: true });
      client.on('data', (chunk) => {
        if (!this.open.has(client)) this.calls++;
        this.open.add(client);
        setTimeout(() => broker.write(chunk), LATENCY_MS);
      });
      broker.on('data', () => this.open.delete(client)).pipe(client);
      const end = (): void => {
        this.open.delete(client);
        client.destroy();
        broker.destroy();
      };
      for (const socket of [client, broker]) socket.on('error', end).on('close', end);
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return url.replace(`${hostname}:${port}`, `127.0.0.1:${(server.address() as AddressInfo).port}`);
  }
}
