import { once } from 'node:events';
import net from 'node:net';
import { addAbortSignal } from 'node:stream';
import tls from 'node:tls';
import { accessDenied, unreachable } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';
import { firstAnswer } from './first-answer.ts';
import { command } from './protobuf.ts';
import { tlsOptions } from './tls.ts';

// From PulsarApi.proto.
const CONNECT = 2;
const AUTHENTICATION_ERROR = 3;
const PROTOCOL_VERSION = 15;
/** A frame starts with its size and the size of its command. */
const HEADER_BYTES = 8;

/** How long the host that answered last may be silent before the next is greeted too. */
const PATIENCE_MS = 500;

/**
 * Greets the hosts of the URL, `preferred` first, and resolves to one that accepts. The client hides why it cannot
 * connect: a refused connection, an untrusted certificate and a wrong token all end in a timeout.
 */
export async function handshake(
  settings: Settings,
  preferred: string | undefined,
  name: string,
  signal: AbortSignal,
): Promise<string> {
  const secure = settings.scheme === 'pulsar+ssl';
  const sockets: net.Socket[] = [];
  const attempt = async (address: string): Promise<string> => {
    const { hostname: host, port: given } = new URL(`any://${address}`);
    const port = Number(given) || (secure ? 6651 : 6650);
    const servername = net.isIP(host) ? undefined : host;
    const socket = secure ? tls.connect({ host, port, servername, ...tlsOptions(settings) }) : net.connect(port, host);
    sockets.push(addAbortSignal(signal, socket));
    await greet(socket, settings, name).catch((error) => {
      throw hasCode(error, 'ACCESS_DENIED') ? error : unreachable(name, error);
    });
    return address;
  };
  try {
    return await firstAnswer([...new Set([preferred ?? [], settings.hosts].flat())], PATIENCE_MS, attempt);
  } finally {
    for (const socket of sockets) socket.destroy();
  }
}

async function greet(socket: net.Socket, settings: Settings, name: string): Promise<void> {
  await once(socket, socket instanceof tls.TLSSocket ? 'secureConnect' : 'connect');
  // Only the client can speak for such a provider.
  if (settings.config?.authentication) return;
  socket.write(connectFrame(settings));
  let answer = Buffer.alloc(0);
  for await (const chunk of socket) {
    answer = Buffer.concat([answer, chunk]);
    if (answer.length < HEADER_BYTES) continue;
    // No frame is as large as 16 MiB.
    if (answer[0] !== 0) throw new Error('it does not speak the Pulsar protocol on that port');
    if (answer.length < 4 + answer.readUInt32BE(0)) continue;
    const { error } = command.decode(answer.subarray(HEADER_BYTES, 4 + answer.readUInt32BE(0)));
    if (!error) return;
    const cause = new Error(error.message);
    throw error.code === AUTHENTICATION_ERROR ? accessDenied(name, cause) : cause;
  }
  throw new Error('it closed the connection');
}

function connectFrame({ token, basic }: Settings): Buffer {
  const [method, data] = token
    ? ['token', token]
    : basic
      ? ['basic', `${basic.username}:${basic.password}`]
      : ['none', ''];
  const body = command.encode({
    type: CONNECT,
    connect: {
      clientVersion: 'Redeliver',
      authMethod: method,
      authData: Buffer.from(data),
      protocolVersion: PROTOCOL_VERSION,
    },
  });
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32BE(body.length + 4, 0);
  header.writeUInt32BE(body.length, 4);
  return Buffer.concat([header, body]);
}
