import type { Config } from '../options.ts';
import type { Settings } from './describe.ts';

interface QueueReply {
  readonly type: string;
  readonly durable: boolean;
  readonly auto_delete: boolean;
  readonly arguments: Settings;
  readonly effective_policy_definition?: Settings;
}

/** For these a policy beats a quorum queue's argument. */
const POLICY_FIRST = ['overflow', 'delayed-retry-type'];

/** What AMQP does not tell: policies and bindings. */
export class Management {
  readonly #api: NonNullable<Config['management']>;
  readonly #vhost: string;
  readonly #signal: AbortSignal;

  constructor(api: NonNullable<Config['management']>, vhost: string, signal: AbortSignal) {
    this.#api = api;
    this.#vhost = vhost;
    this.#signal = signal;
  }

  /** The settings in force: the lower of two limits, and otherwise mostly an argument before a policy. */
  async settings(queue: string): Promise<Settings> {
    // With statistics, a new queue shows no policy for its first seconds.
    const reply = await this.#get<QueueReply>(queue, '?disable_stats=true');
    const { type, durable, auto_delete } = reply;
    const settings: Record<string, Settings[string]> = {
      ...reply.arguments,
      'x-queue-type': type,
      durable,
      auto_delete,
    };
    for (const [name, value] of Object.entries(reply.effective_policy_definition ?? {})) {
      const argument = settings[`x-${name}`];
      const lower =
        typeof argument === 'number' && typeof value === 'number' && value >= 0 && (value < argument || argument < 0);
      if (argument === undefined || lower || (type === 'quorum' && POLICY_FIRST.includes(name)))
        settings[`x-${name}`] = value;
    }
    return settings;
  }

  async bindingKeys(queue: string, exchange: string): Promise<string[]> {
    const bindings = await this.#get<{ source: string; routing_key: string }[]>(queue, '/bindings');
    return bindings.filter(({ source }) => source === exchange).map(({ routing_key }) => routing_key);
  }

  async #get<T>(queue: string, part: string): Promise<T> {
    const { url, authorization } = this.#api;
    const path = `/api/queues/${encodeURIComponent(this.#vhost)}/${encodeURIComponent(queue)}${part}`;
    const response = await fetch(url + path, { headers: { authorization }, redirect: 'error', signal: this.#signal });
    const body = await response.text();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return JSON.parse(body);
  }
}
