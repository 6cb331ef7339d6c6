import { accessDenied, RedeliverError, unreachable } from '@redeliver/core/driver';
import { brokerClosed, hasCode, pollUntil } from '@redeliver/core/internal';
import { type Address, type Config, showAddress } from '../options.ts';
import { REPLY, REQUEST } from './codes.ts';
import { type Fields, Remoting, type Reply } from './remoting.ts';

export interface Request {
  readonly code: number;
  readonly fields?: Fields;
  readonly body?: string | Buffer;
  /** Reply codes that are answers and not failures, besides 0. */
  readonly expected?: readonly number[];
}

const failedWith = ({ code, remark }: Reply, text: string): boolean =>
  code === REPLY.failed && remark !== undefined && remark.includes(text);

/** Whether the server turned the request away for a reason that passes in a moment. */
function shouldRepeat({ code }: Request, reply: Reply): boolean {
  return (
    // A busy broker drops requests that have queued for long, without running them.
    reply.code === REPLY.busy ||
    // A server writes its tables without a lock, and fails if one changes meanwhile, as when a broker leaves.
    failedWith(reply, 'ConcurrentModificationException') ||
    // In its first second a broker has no statistics yet.
    (code === REQUEST.brokerState && failedWith(reply, 'NoSuchElementException'))
  );
}

/** The connections to name servers and brokers. Each opens on first use, and again after it has closed. */
export class AdminPorts {
  readonly #config: Config;
  readonly #sockets = new Map<string, Remoting>();
  #closed = false;

  constructor(config: Config) {
    this.#config = config;
  }

  /** Asks the first name server that can be reached. */
  async askNameServer(request: Request, signal: AbortSignal): Promise<Reply> {
    let failure: RedeliverError | undefined;
    for (const address of this.#config.nameServers) {
      try {
        return await this.ask(address, request, signal);
      } catch (thrown) {
        if (!hasCode(thrown, 'BROKER_UNREACHABLE')) throw thrown;
        failure = thrown;
      }
    }
    const why = 'Provisioning, counting and reading dead letters need the name server';
    throw failure ?? new RedeliverError('INVALID_URL', `${why}. Add ?namesrv=host:9876 to the RocketMQ URL.`);
  }

  async ask(address: Address, request: Request, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const { code, fields = {}, body = '', expected = [] } = request;
    let reply!: Reply;
    await pollUntil(async () => {
      reply = await this.#socketTo(address).request(code, fields, Buffer.from(body), signal);
      return !shouldRepeat(request, reply);
    }, signal);
    if (reply.code === 0 || expected.includes(reply.code)) return reply;
    const broker = `RocketMQ at ${showAddress(address)}`;
    const cause = new Error(`${reply.code}: ${reply.remark}`);
    if (reply.code === REPLY.denied) throw accessDenied(broker, cause);
    // With needWaitForService, a name server that has just started says this until the brokers have registered.
    if (failedWith(reply, 'name server not ready')) throw unreachable(broker, cause);
    throw new RedeliverError('BROKER_ERROR', `${broker} failed request ${code} (${cause.message}).`, { cause });
  }

  close(): void {
    this.#closed = true;
    for (const socket of this.#sockets.values()) socket.close();
  }

  #socketTo(address: Address): Remoting {
    if (this.#closed) throw brokerClosed('rocketmq');
    const name = showAddress(address);
    const known = this.#sockets.get(name);
    if (known && !known.closed) return known;
    const socket = new Remoting(this.#config, address);
    this.#sockets.set(name, socket);
    return socket;
  }
}
