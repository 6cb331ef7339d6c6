import type { ConsumerStatus } from '@redeliver/core';
import type { RedeliverService } from './service.ts';

/** The shape of a Terminus indicator's result. */
export type Health = Record<
  string,
  { status: 'up' | 'down'; consumers: (ConsumerStatus & { readonly source: string; readonly group: string })[] }
>;

/** For a readiness probe, with Terminus or without. It makes no call to the broker. */
export class RedeliverHealthIndicator {
  readonly #service: RedeliverService;

  constructor(service: RedeliverService) {
    this.#service = service;
  }

  /** `up` while the application runs and all its consumers are ready. `key` names it in the report. */
  isHealthy(key = 'redeliver'): Health {
    const consumers = this.#service.consumers.map(({ subscription: { source, group }, consumer }) => ({
      source,
      group,
      ...consumer.status(),
    }));
    const up = this.#service.running && consumers.every(({ ready }) => ready);
    return { [key]: { status: up ? 'up' : 'down', consumers } };
  }
}
