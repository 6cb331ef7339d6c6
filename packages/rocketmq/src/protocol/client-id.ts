// A client id is all that the cluster shows of a consumer, so ours also say what an operation needs to know.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';

export const newClientId = (): string => `${encodeURIComponent(hostname())}@${process.pid}@${randomUUID()}`;

export interface ConsumerId {
  /** The same through all of one receiver's registrations. */
  readonly consumer: string;
  /** Counts those registrations. */
  readonly generation: number;
  /** 0 for a client that only asks about the group. `undefined` for another library's, or an earlier release's. */
  readonly leaseMs: number | undefined;
}

export function writeConsumerId({ consumer, generation, leaseMs }: ConsumerId): string {
  return `${consumer}@${generation}@lease-${leaseMs}`;
}

export function readConsumerId(clientId: string): ConsumerId {
  const [, consumer, generation, leaseMs] = /^(.+)@(\d+)@lease-(\d+)$/.exec(clientId) ?? [];
  if (consumer === undefined) return { consumer: clientId, generation: 0, leaseMs: undefined };
  return { consumer, generation: Number(generation), leaseMs: Number(leaseMs) };
}
