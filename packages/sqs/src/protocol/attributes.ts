import type { QueueAttributeName } from '@aws-sdk/client-sqs';
import { nameOf } from '../topology/names.ts';
import { MAX_BYTES } from './limits.ts';

export type Attributes = Partial<Record<QueueAttributeName, string>>;

export interface RedrivePolicy {
  /** The dead-letter queue's name. */
  readonly target: string;
  readonly maxReceiveCount: number;
}

export function redrivePolicyOf(attributes: Attributes): RedrivePolicy | undefined {
  const policy = JSON.parse(attributes.RedrivePolicy || '{}');
  if (!policy.deadLetterTargetArn) return undefined;
  return { target: nameOf(policy.deadLetterTargetArn), maxReceiveCount: Number(policy.maxReceiveCount ?? 10) };
}

/** Emulators report none, and keep messages for ever. */
export function retentionMsOf(attributes: Attributes): number {
  return Number(attributes.MessageRetentionPeriod ?? Number.POSITIVE_INFINITY) * 1000;
}

export const maxBytesOf = (attributes: Attributes): number => Number(attributes.MaximumMessageSize ?? MAX_BYTES);

/** SQS lets these lag by up to a minute. */
export function depthOf(attributes: Attributes): { visible: number; hidden: number; total: number } {
  const visible = Number(attributes.ApproximateNumberOfMessages ?? 0);
  const inFlight = Number(attributes.ApproximateNumberOfMessagesNotVisible ?? 0);
  const hidden = inFlight + Number(attributes.ApproximateNumberOfMessagesDelayed ?? 0);
  return { visible, hidden, total: visible + hidden };
}
