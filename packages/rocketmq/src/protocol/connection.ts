import { createHmac } from 'node:crypto';
import { isIP } from 'node:net';
import { checkServerIdentity, createSecureContext } from 'node:tls';
import {
  type ChannelCredentials,
  Client,
  credentials,
  status as Grpc,
  Metadata,
  type MethodDefinition,
  type ServiceError,
} from '@grpc/grpc-js';
import { hasCode } from '@redeliver/core/internal';
import { callError, statusError } from '../errors.ts';
import { type Address, type Config, showAddress, type Tls } from '../options.ts';
import { newClientId } from './client-id.ts';
import { fieldIn, RESPONSE, statusIn } from './protobuf.ts';
import { inBytes, methods, model, requests } from './stubs.ts';

/** Longer than any poll, so that reaching it means a stalled connection. */
const CALL_TIMEOUT_MS = 20_000;

type UnaryMethod<Q, R> = Pick<MethodDefinition<Q, R>, 'path' | 'requestSerialize' | 'responseDeserialize'>;

interface Call {
  cancel(): void;
}

function securityFor(tls: Tls | undefined, host: string): ChannelCredentials {
  if (!tls) return credentials.createInsecure();
  const check = tls.checkServerIdentity ?? checkServerIdentity;
  return credentials.createFromSecureContext(createSecureContext(tls), {
    rejectUnauthorized: tls.rejectUnauthorized,
    checkServerIdentity: (_name, certificate) => check(host, certificate),
  });
}

/** One gRPC channel to one proxy. It is not used again once a call finds it down or stalled. */
export class Connection {
  readonly label: string;
  readonly address: Address;
  dead = false;
  readonly #config: Config;
  readonly #client: Client;
  /** Every open call of the driver. */
  readonly #calls: Set<Call>;
  readonly #clientId = newClientId();

  constructor(config: Config, address: Address, calls: Set<Call>) {
    const { tls } = config;
    this.label = `RocketMQ at ${showAddress(address)}`;
    this.address = address;
    this.#config = config;
    this.#calls = calls;
    this.#client = new Client(`dns:${showAddress(address)}`, securityFor(tls, address.host), {
      // The stock 4 MiB is less than the largest body with its properties.
      'grpc.max_receive_message_length': -1,
      'grpc.use_local_subchannel_pool': 1,
      'grpc.service_config_disable_resolution': 1,
      'grpc.enable_http_proxy': 0,
      'grpc.enable_channelz': 0,
      // A channel that is closed during its backoff still connects once more, and never closes that socket.
      'grpc.initial_reconnect_backoff_ms': 1,
      // Core retries, so gRPC need not keep a copy of each request.
      'grpc.enable_retries': 0,
      // Node prints a warning for an IP address as the server name. The certificate is still checked against the address.
      ...(tls && isIP(address.host) ? { 'grpc.ssl_target_name_override': 'ip-address.invalid' } : {}),
      ...config.channelOptions,
    });
  }

  resource(name: string): model.Resource {
    return new model.Resource().setName(name).setResourceNamespace(this.#config.namespace);
  }

  /** Throws unless the status is OK. */
  check(status: model.Status | undefined, topic: string): void {
    if (status?.getCode() !== model.Code.OK) throw statusError(this.label, topic, status);
  }

  call<Q, R>(method: UnaryMethod<Q, R>, request: Q, signal: AbortSignal, clientId = this.#clientId): Promise<R> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const { path, requestSerialize: write, responseDeserialize: read } = method;
      const cancel = (): void => call.cancel();
      const call = this.#client.makeUnaryRequest(
        path,
        write,
        read,
        request,
        this.#sign(clientId),
        deadline(),
        (error, reply) => {
          this.#calls.delete(call);
          signal.removeEventListener('abort', cancel);
          if (!error) return resolve(reply as R);
          // The caller's deadline has passed, so the connection may have stalled.
          if (hasCode(signal.reason, 'BROKER_UNREACHABLE')) this.retire();
          reject(signal.aborted ? signal.reason : this.#failed(error));
        },
      );
      this.#calls.add(call);
      signal.addEventListener('abort', cancel);
    });
  }

  /**
   * A long poll, which returns encoded messages. It takes no signal: the broker would go on polling, and hide what it
   * found from everyone.
   */
  poll(request: requests.ReceiveMessageRequest, clientId: string): Promise<Buffer[]> {
    return new Promise((resolve, reject) => {
      const { path, requestSerialize } = methods.receiveMessage;
      const read = inBytes(methods.receiveMessage).responseDeserialize;
      const call = this.#client.makeServerStreamRequest(
        path,
        requestSerialize,
        read,
        request,
        this.#sign(clientId),
        deadline(),
      );
      const messages: Buffer[] = [];
      let status: model.Status | undefined;
      const end = (error?: ServiceError): void => {
        if (!this.#calls.delete(call)) return;
        const failure = error && this.#failed(error);
        const isEmpty = status?.getCode() === model.Code.OK || status?.getCode() === model.Code.MESSAGE_NOT_FOUND;
        if (messages.length > 0 || isEmpty) resolve(messages);
        else reject(failure ?? statusError(this.label, request.getMessageQueue()?.getTopic()?.getName() ?? '', status));
      };
      this.#calls.add(call);
      call.on('error', end).on('end', end);
      call.on('data', (reply: Buffer) => {
        const message = fieldIn(reply, RESPONSE.message);
        if (message) messages.push(message);
        else status ??= statusIn(reply);
      });
    });
  }

  /**
   * Tells the proxy about a client, and resolves to the proxy's settings for it. `ended` is called when the stream
   * ends.
   */
  sendSettings(
    settings: model.Settings,
    clientId: string,
    ended: () => void,
  ): Promise<{ settings: model.Settings; call: Call }> {
    return new Promise((resolve, reject) => {
      const { path, requestSerialize, responseDeserialize } = methods.telemetry;
      const call = this.#client.makeBidiStreamRequest(
        path,
        requestSerialize,
        responseDeserialize,
        this.#sign(clientId),
      );
      const end = (
        error: Pick<ServiceError, 'code' | 'details'> = { code: Grpc.UNAVAILABLE, details: 'no answer' },
      ): void => {
        if (!this.#calls.delete(call)) return;
        clearTimeout(timer);
        call.cancel();
        reject(this.#failed(error));
        ended();
      };
      const timer = setTimeout(end, CALL_TIMEOUT_MS);
      this.#calls.add(call);
      call.on('error', end).on('end', end);
      call.on('data', (command: requests.TelemetryCommand) => {
        const merged = command.getSettings();
        if (!merged) return;
        clearTimeout(timer);
        resolve({ settings: merged, call });
      });
      call.write(new requests.TelemetryCommand().setSettings(settings));
    });
  }

  /** Takes it out of use. Calls that have started go on. */
  retire(): void {
    if (this.dead) return;
    this.dead = true;
    // A channel that is closed in the turn of its first call is revived by its resolver, and reconnects for ever.
    setImmediate(() => this.#client.close());
  }

  #failed(error: Pick<ServiceError, 'code' | 'details'>): Error {
    const named = callError(this.label, error);
    if (named.code === 'BROKER_UNREACHABLE') this.retire();
    return named;
  }

  #sign(clientId: string): Metadata {
    const { credentials: keys, namespace } = this.#config;
    const metadata = new Metadata();
    metadata.set('x-mq-client-id', clientId);
    // The broker has no language code for Node.
    metadata.set('x-mq-language', 'HTTP');
    metadata.set('x-mq-protocol', 'v2');
    if (namespace) metadata.set('x-mq-namespace', namespace);
    if (!keys) return metadata;
    const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
    const signature = createHmac('sha1', keys.accessSecret).update(time).digest('hex').toUpperCase();
    metadata.set('x-mq-date-time', time);
    metadata.set(
      'authorization',
      `MQv2-HMAC-SHA1 Credential=${keys.accessKey}, SignedHeaders=x-mq-date-time, Signature=${signature}`,
    );
    if (keys.securityToken) metadata.set('x-mq-session-token', keys.securityToken);
    return metadata;
  }
}

const deadline = () => ({ deadline: Date.now() + CALL_TIMEOUT_MS });
