import { Injectable } from '@nestjs/common';
import { type Context, definePolicy, exponential, type Message, transientErrors } from 'redeliver';
import { Consume } from 'redeliver/nestjs';
import { Config } from './config.js';
import { Ledger } from './ledger.js';
import { Order } from './order.js';
import { Webhooks } from './webhooks.js';

const policy = definePolicy({
  attempts: 10,
  backoff: exponential({ initial: '1s', max: '1m' }),
  jitter: 0.2,
  giveUpAfter: '1d',
  rules: [{ when: transientErrors, action: 'retry' }],
});

@Injectable()
export class Billing {
  constructor(
    readonly config: Config,
    private readonly ledger: Ledger,
    private readonly webhooks: Webhooks,
  ) {}

  @Consume(({ config }: Billing) => ({
    ...config.subscription,
    policy,
    filter: 'order.*',
    schema: Order,
    timeout: '30s',
    lease: '10s',
    // While one tenant's webhook is down, its orders wait on the broker and spend no attempts. The others go on.
    breaker: { by: (message) => message.headers.tenant, window: 5, cooldown: '2s' },
  }))
  async bill({ value: order }: Message<Order>, { signal }: Context): Promise<void> {
    await this.ledger.charge(order);
    await this.webhooks.notify(order, signal);
  }
}
