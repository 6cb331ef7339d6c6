import { randomBytes } from 'node:crypto';
import { definePolicy, fixed, type PolicyOptions, type Subscription } from '@redeliver/core';

export function unique(policy: PolicyOptions = {}, choices: Partial<Subscription> = {}): Subscription {
  return {
    source: `own-${randomBytes(5).toString('hex')}`,
    group: 'billing',
    policy: definePolicy({ attempts: 3, backoff: fixed(150), jitter: 0, otherwise: 'retry', ...policy }),
    ...choices,
  };
}

export const retryOf = ({ source, group }: Subscription) => `${source}-${group}-RETRY`;
export const dlqOf = ({ source, group }: Subscription) => `${source}-${group}-DLQ`;
export const bodies = (...names: string[]) => names.map((name) => ({ data: Buffer.from(name) }));
