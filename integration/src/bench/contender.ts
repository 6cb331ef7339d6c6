import { type Broker, consume, publish, type Subscription } from '@redeliver/core';
import { CONCURRENCY, RETRY_MS, type Workload } from './workloads.ts';

export interface Target {
  readonly url: string;
  readonly source: string;
  readonly group: string;
}

export interface Job extends Target {
  /** Throws, or returns a promise, or is done. */
  handle(text: string): Promise<void> | undefined;
  /** Where the suite has `awaitsAcks`, it must hear of each ack that the broker has confirmed. */
  acked?: ((count?: number) => void) | undefined;
}

export type Stop = () => Promise<unknown>;

export interface Publisher {
  /** Resolves once the broker has confirmed them all. */
  send(bodies: string[]): Promise<unknown>;
  stop: Stop;
}

export interface Contender {
  readonly name: string;
  /** A `variant` is Redeliver with a setting that is not the default. A `reference` is shown, but enters no ratio. */
  readonly role: 'ours' | 'variant' | 'peer' | 'hand-tuned' | 'reference';
  /** Fewer messages than the suite's, where it would take too long. With 0 it sits that workload out. */
  readonly sizes?: Partial<Record<Workload, number>>;
  consume(job: Job): Promise<Stop>;
  publisher?(target: Target): Promise<Publisher>;
}

export interface Suite {
  /** Messages in one run. `publish1` defaults to the size of `publish`. Any other workload without a size does not run. */
  readonly sizes: Partial<Record<Workload, number>>;
  readonly contenders: readonly Contender[];
  /** Parameters for the URL that provisions and fills the source. */
  readonly loading?: string;
  /** The source is a log, so one backlog serves every contender. */
  readonly isLog?: boolean;
  /**
   * Receives and acks are requests. So a run lasts until its acks are confirmed, and has a subscription of its own,
   * since a poll may outlive its consumer.
   */
  readonly awaitsAcks?: boolean;
}

export const withParameters = (url: string, more = ''): string =>
  more ? `${url}${url.includes('?') ? '&' : '?'}${more}` : url;

export async function connect(name: string, url: string): Promise<Broker> {
  return (await import(`@redeliver/${name}`))[name](url);
}

/** Others use the resources that `provision` makes, so all have the same durability. They need only the first wait. */
export function subscriptionFor({ role }: Contender, source: string, group: string): Subscription {
  return role === 'ours' || role === 'variant' ? { source, group } : { source, group, policy: { maxDelay: RETRY_MS } };
}

export function redeliver(name: string, parameters?: string): Contender {
  return {
    name: parameters ? `Redeliver, ${parameters}` : 'Redeliver',
    role: parameters ? 'variant' : 'ours',
    async consume({ url, source, group, handle, acked }) {
      const broker = await connect(name, withParameters(url, parameters));
      const options = { source, group, concurrency: CONCURRENCY };
      const consumer = await consume(broker, { ...options, handle: (message) => handle(message.text()) });
      if (acked) consumer.on('handled', () => acked());
      return () => broker.close();
    },
    async publisher({ url, source }) {
      const broker = await connect(name, withParameters(url, parameters));
      return { send: (bodies) => publish(broker, source, bodies.map(toMessage)), stop: () => broker.close() };
    },
  };
}

export const toMessage = (body: string): { body: string } => ({ body });
