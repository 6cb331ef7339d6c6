import { notProvisioned, RedeliverError } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';
import { describe, type TopicSubscription } from '../topology/names.ts';
import { AdminHttp, type Answer } from './http.ts';
import type { Entry } from './position.ts';

const EARLIEST: Entry = { ledger: -1, entry: -1 };

/** What a subscription has not acknowledged in one partition. A producer's batch is one entry. */
export interface Backlog {
  readonly partition: string;
  readonly entries: number;
  readonly bytes: number;
  /** How many are connected. */
  readonly consumers: number;
  /** Whether the broker's limit on unacknowledged messages has stopped delivery to all of them. */
  readonly blocked: boolean;
}

export interface TopicSchema {
  readonly type: string;
  readonly data: string;
  readonly properties: Record<string, string>;
}

interface SubscriptionStats {
  readonly msgBacklog: number;
  readonly backlogSize: number;
  readonly blockedSubscriptionOnUnackedMsgs: boolean;
  readonly consumers: readonly {
    readonly consumerName: string;
    readonly connectedSince: string;
    readonly blockedConsumerOnUnackedMsgs: boolean;
  }[];
}

/** The admin API's topics and subscriptions. */
export class Admin {
  readonly configured: boolean;
  readonly #http: AdminHttp;

  constructor(settings: Settings) {
    this.configured = settings.admin.length > 0;
    this.#http = new AdminHttp(settings);
  }

  /** `undefined` if the topic does not exist. */
  read<T>(topic: string, what: string, signal: AbortSignal, method = 'GET'): Promise<T | undefined> {
    return this.#json(topic, method, pathOf(topic, what), signal);
  }

  /** The broker that serves one partition now. */
  async owner(partition: string, signal: AbortSignal): Promise<string> {
    const answer = await this.#http.request('GET', `../../lookup/v2/topic/${pathOf(partition, '')}`, signal);
    if (answer.status !== 200) throw failure(partition, answer);
    const { brokerUrl, brokerUrlTls } = JSON.parse(answer.body.toString());
    return brokerUrl ?? brokerUrlTls;
  }

  /** The latest. `undefined` if the topic has none. */
  schema(topic: string, signal: AbortSignal): Promise<TopicSchema | undefined> {
    return this.#json(topic, 'GET', schemaPathOf(topic), signal);
  }

  async addSchema(topic: string, { type, data, properties }: TopicSchema, signal: AbortSignal): Promise<void> {
    const answer = await this.#http.request('POST', schemaPathOf(topic), signal, { type, schema: data, properties });
    if (answer.status >= 300) throw failure(topic, answer);
  }

  /** The policy that applies to a topic, whichever level set it. `UNSUPPORTED` if this broker cannot tell. */
  policy<T>(topic: string, name: string, signal: AbortSignal): Promise<T | undefined> {
    return this.setting(topic, pathOf(topic, `${name}?applied=true`), signal);
  }

  /** A setting that bears on `topic`, at any path. `undefined` only if the broker says that it has no value. */
  async setting<T>(topic: string, path: string, signal: AbortSignal): Promise<T | undefined> {
    const answer = await this.#http.request('GET', path, signal);
    if (answer.status === 404 || answer.status === 405) {
      throw new RedeliverError('UNSUPPORTED', `Pulsar's admin API answered ${answer.status} for ${path}.`);
    }
    if (answer.status >= 300) throw failure(topic, answer);
    return answer.body.length > 0 ? JSON.parse(answer.body.toString()) : undefined;
  }

  /** For an answer that is not JSON. */
  async get(topic: string, what: string, signal: AbortSignal): Promise<Answer> {
    const answer = await this.#http.request('GET', pathOf(topic, what), signal);
    if (answer.status !== 200) throw failure(topic, answer);
    return answer;
  }

  subscriptions(topic: string, signal: AbortSignal): Promise<string[] | undefined> {
    return this.read(topic, 'subscriptions', signal);
  }

  /** `undefined` if we have no address or no right to ask. Unlike the client, this creates nothing. */
  async exists(topic: string, subscription: string | undefined, signal: AbortSignal): Promise<boolean | undefined> {
    if (!this.configured) return undefined;
    try {
      const found = await this.subscriptions(topic, signal);
      return found !== undefined && (subscription === undefined || found.includes(subscription));
    } catch (error) {
      if (hasCode(error, 'ACCESS_DENIED')) return undefined;
      throw error;
    }
  }

  /** Throws if the subscription is known to be missing. Resolves to whether it is known to exist. */
  async require(place: TopicSubscription, signal: AbortSignal): Promise<boolean> {
    const exists = await this.exists(place.topic, place.subscription, signal);
    if (exists === false) throw notProvisioned(describe(place));
    return exists === true;
  }

  /** Creates whichever of the topic and the subscription is missing. */
  async ensure(place: TopicSubscription, from: 'earliest' | 'latest' | Entry, signal: AbortSignal): Promise<void> {
    const found = await this.subscriptions(place.topic, signal);
    if (!found) await this.#create(place.topic, '', signal);
    if (found?.includes(place.subscription)) return;
    const start = from === 'earliest' ? EARLIEST : from;
    const position = start === 'latest' ? undefined : { ledgerId: start.ledger, entryId: start.entry };
    await this.#create(place.topic, `subscription/${place.subscription}`, signal, position);
  }

  async partitions(topic: string, signal: AbortSignal): Promise<string[]> {
    const count = (await this.read<{ partitions: number }>(topic, 'partitions', signal))?.partitions;
    return count ? Array.from({ length: count }, (_, index) => `${topic}-partition-${index}`) : [topic];
  }

  /** Of one partition. `undefined` if the topic or the subscription does not exist. */
  async stats({ topic, subscription }: TopicSubscription, signal: AbortSignal): Promise<SubscriptionStats | undefined> {
    type Stats = { subscriptions: Record<string, SubscriptionStats | undefined> };
    return (await this.read<Stats>(topic, 'stats?getPreciseBacklog=true', signal))?.subscriptions[subscription];
  }

  async backlogs(place: TopicSubscription, signal: AbortSignal): Promise<Backlog[]> {
    const backlogOf = async (partition: string): Promise<Backlog> => {
      const found = await this.stats({ ...place, topic: partition }, signal);
      if (!found) throw notProvisioned(describe(place));
      const { msgBacklog: entries, backlogSize: bytes, consumers } = found;
      const blocked =
        found.blockedSubscriptionOnUnackedMsgs || consumers.every((each) => each.blockedConsumerOnUnackedMsgs);
      return { partition, entries, bytes, consumers: consumers.length, blocked: blocked && consumers.length > 0 };
    };
    return Promise.all((await this.partitions(place.topic, signal)).map(backlogOf));
  }

  close(): void {
    this.#http.close();
  }

  async #json<T>(topic: string, method: string, path: string, signal: AbortSignal): Promise<T | undefined> {
    const answer = await this.#http.request(method, path, signal);
    if (answer.status === 404 || answer.status === 204) return undefined;
    if (answer.status !== 200) throw failure(topic, answer);
    return JSON.parse(answer.body.toString());
  }

  async #create(topic: string, what: string, signal: AbortSignal, body?: unknown): Promise<void> {
    const answer = await this.#http.request('PUT', pathOf(topic, what), signal, body);
    const madeByAnother = answer.status === 409 || (answer.status === 412 && answer.body.includes('Subscription Busy'));
    if (answer.status < 300 || madeByAnother) return;
    if (answer.status !== 404) throw failure(topic, answer);
    const message = `The namespace of topic ${topic} does not exist. Create it with "pulsar-admin namespaces create".`;
    throw new RedeliverError('NOT_PROVISIONED', message);
  }
}

function pathOf(topic: string, what: string): string {
  return topic.replace('://', '/') + (what && `/${what}`);
}

function schemaPathOf(topic: string): string {
  return `${topic.replace('persistent:/', 'schemas')}/schema`;
}

function failure(topic: string, { status, body }: Answer): RedeliverError {
  const message = `Pulsar's admin API answered ${status} for topic ${topic}: ${body.toString('utf8', 0, 300)}`;
  return new RedeliverError(status === 503 ? 'BROKER_UNREACHABLE' : 'BROKER_ERROR', message);
}
