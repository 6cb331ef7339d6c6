import { Injectable } from '@nestjs/common';
import { NonRetryableError, RetryableError, retryAfter } from 'redeliver';
import { Config } from './config.js';
import type { Order } from './order.js';

@Injectable()
export class Webhooks {
  constructor(private readonly config: Config) {}

  /** Tells the tenant of a charge, at least once. What `fetch` throws is left to the policy's `transientErrors`. */
  async notify(order: Order, signal: AbortSignal): Promise<void> {
    const response = await fetch(this.config.webhookUrl + order.tenant, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(order),
      signal,
    });
    await response.body?.cancel();
    if (response.ok) return;

    const problem = `The webhook of ${order.tenant} answered ${response.status}.`;
    if (response.status === 429)
      throw new RetryableError(problem, { after: retryAfter(response), spendAttempt: false });
    throw response.status >= 500 ? new RetryableError(problem, { cause: response }) : new NonRetryableError(problem);
  }
}
