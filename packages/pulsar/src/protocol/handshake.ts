import { sharedController } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';
import { firstAnswer } from './first-answer.ts';
import { BrokerSocket } from './socket.ts';

/** How long the host that answered last may be silent before the next is tried too. */
const PATIENCE_MS = 500;

/**
 * Logs in to the hosts of the URL, `preferred` first, and resolves to one that accepts. The client hides why it cannot
 * connect: a refused connection, an untrusted certificate and a wrong token all end in a timeout.
 */
export async function handshake(
  settings: Settings,
  preferred: string | undefined,
  name: string,
  signal: AbortSignal,
): Promise<string> {
  const done = sharedController();
  signal.addEventListener('abort', () => done.abort());
  const attempt = async (address: string): Promise<string> => {
    const socket = await BrokerSocket.open(settings, address, name, done.signal);
    // Only the client can log in with an authentication provider.
    if (!settings.config?.authentication) await socket.logIn();
    return address;
  };
  try {
    return await firstAnswer([...new Set([preferred ?? [], settings.hosts].flat())], PATIENCE_MS, attempt);
  } finally {
    done.abort();
  }
}
