import { once } from 'node:events';
import { connect } from 'node:net';

/**
 * Resolves once any host of a service URL accepts a connection. The client hides a refusal or an unknown host, and
 * tries again until its timeout.
 */
export async function reach(serviceUrl: string, signal: AbortSignal): Promise<void> {
  const [scheme, hosts = ''] = serviceUrl.split('://');
  const sockets = hosts.split(',').map((host) => {
    const { hostname, port } = new URL(`any://${host}`);
    return connect(Number(port) || (scheme === 'pulsar' ? 6650 : 6651), hostname.replace(/^\[|\]$/g, ''));
  });
  try {
    await Promise.any(sockets.map((socket) => once(socket, 'connect', { signal })));
  } catch (error) {
    throw (error as AggregateError).errors[0];
  } finally {
    for (const socket of sockets) socket.destroy();
  }
}
