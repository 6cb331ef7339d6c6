import { notProvisioned, RedeliverError } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';
import { describe, type TopicSubscription } from '../topology/names.ts';
import { AdminHttp, type Answer } from './http.ts';

const EARLIEST = { ledgerId: -1, entryId: -1 };

/** What a subscription has not acknowledged in one partition. A producer's batch is one entry. */
export interface Backlog {
  readonly partition: string;
  readonly entries: number;
  readonly bytes: number;
}

/** The admin API's topics and subscriptions. */
export class Admin {
  readonly configured: boolean;
  readonly #http: AdminHttp;

  constructor(settings: Settings) {
    this.configured = settings.admin !== undefined;
    this.#http = new AdminHttp(settings);
  }

  /** `undefined` if the topic does not exist, or the setting has no value. */
  async read<T>(topic: string, what: string, signal: AbortSignal, method = 'GET'): Promise<T | undefined> {
    const answer = await this.#http.request(method, pathOf(topic, what), signal);
    if (answer.status === 404 || answer.status === 204) return undefined;
    if (answer.status !== 200) throw failure(topic, answer);
    return JSON.parse(answer.body.toString());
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
  async ensure(place: TopicSubscription, from: 'earliest' | 'latest', signal: AbortSignal): Promise<void> {
    const found = await this.subscriptions(place.topic, signal);
    if (!found) await this.#create(place.topic, '', signal);
    if (found?.includes(place.subscription)) return;
    const position = from === 'earliest' ? EARLIEST : undefined;
    await this.#create(place.topic, `subscription/${place.subscription}`, signal, position);
  }

  async partitions(topic: string, signal: AbortSignal): Promise<string[]> {
    const count = (await this.read<{ partitions: number }>(topic, 'partitions', signal))?.partitions;
    return count ? Array.from({ length: count }, (_, index) => `${topic}-partition-${index}`) : [topic];
  }

  async backlogs(place: TopicSubscription, signal: AbortSignal): Promise<Backlog[]> {
    type Stats = { subscriptions: Record<string, { msgBacklog: number; backlogSize: number } | undefined> };
    const backlogOf = async (partition: string): Promise<Backlog> => {
      const stats = await this.read<Stats>(partition, 'stats?getPreciseBacklog=true', signal);
      const found = stats?.subscriptions[place.subscription];
      if (!found) throw notProvisioned(describe(place));
      return { partition, entries: found.msgBacklog, bytes: found.backlogSize };
    };
    return Promise.all((await this.partitions(place.topic, signal)).map(backlogOf));
  }

  close(): void {
    this.#http.close();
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

function failure(topic: string, { status, body }: Answer): RedeliverError {
  const message = `Pulsar's admin API answered ${status} for topic ${topic}: ${body.toString('utf8', 0, 300)}`;
  return new RedeliverError(status === 503 ? 'BROKER_UNREACHABLE' : 'BROKER_ERROR', message);
}
