import { randomBytes } from 'node:crypto';
import { fixed, type PolicyOptions, type Subscription } from '@redeliver/core';

export function unique(policy: PolicyOptions = {}, choices: Partial<Subscription> = {}): Subscription {
  return {
    source: `own-${randomBytes(5).toString('hex')}`,
    group: 'billing',
    policy: { attempts: 2, backoff: fixed(50), maxDelay: '1s', jitter: 0, otherwise: 'retry', ...policy },
    ...choices,
  };
}
