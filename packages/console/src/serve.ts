import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { RedeliverError } from '@redeliver/core';
import { type ConsoleOptions, createConsole, type WebConsole } from './console.ts';

export interface ServeOptions extends Pick<ConsoleOptions, 'subscriptions' | 'readOnly' | 'user' | 'onAction'> {
  /** Default: any free one. */
  readonly port?: number | undefined;
}

export type RunningConsole = Omit<WebConsole, 'fetch' | 'listener'>;

const HOST = '127.0.0.1';

/** Serves the console on loopback, with a random token. */
export async function serveConsole({ port = 0, ...options }: ServeOptions): Promise<RunningConsole> {
  const server = createServer();
  try {
    await once(server.listen({ port, host: HOST }), 'listening');
  } catch (cause) {
    const message = `The console cannot listen on port ${port} (${Object(cause).code}). Choose another, or none.`;
    throw new RedeliverError('INVALID_OPTION', message, { cause });
  }
  try {
    const url = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
    const web = createConsole({ ...options, url, token: undefined });
    server.on('request', web.listener);
    const close = async (): Promise<void> => {
      server.close();
      await web.close();
      server.closeAllConnections();
    };
    return { link: web.link, close, [Symbol.asyncDispose]: close };
  } catch (error) {
    server.close();
    throw error;
  }
}
