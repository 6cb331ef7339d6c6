import type { Finding, Route } from '../contract/topology.ts';
import { formatMs } from '../options.ts';

// What goes wrong on every broker, in the same words on each. `what` is a resource, such as `Queue "orders"`.

export const PROVISION = 'Call provision(broker, subscription), or run "redeliver provision".';

export function missing(what: string, fix = PROVISION): Finding {
  return { severity: 'error', code: 'NOT_PROVISIONED', problem: `${what} does not exist.`, fix };
}

export function missingMarks(what: string): Finding {
  const problem = `${what} does not exist, so only the broker's own limit stops a message that kills the process.`;
  return { severity: 'warning', code: 'NOT_PROVISIONED', problem, fix: PROVISION };
}

export function notChecked(what: string, why: string, fix: string): Finding {
  return { severity: 'warning', code: 'NOT_CHECKED', problem: `${what} could not be checked: ${why}.`, fix };
}

/** An error if the broker's own limit cuts attempts short, and a warning if it leaves no room to isolate a crash. */
export function checkDeliveryLimit(what: string, deliveries: number, route: Route, fix = PROVISION): Finding[] {
  if (deliveries >= route.leastDeliveries) return [];
  const cutsAttempts = deliveries < route.attempts;
  const need = cutsAttempts
    ? `the policy needs ${route.attempts}`
    : `isolating a crash needs ${route.leastDeliveries}, so a fatal message may take healthy ones with it`;
  const problem = `${what} dead-letters after ${deliveries} deliveries, but ${need}.`;
  return [{ severity: cutsAttempts ? 'error' : 'warning', code: 'RECEIVE_LIMIT_TOO_LOW', problem, fix }];
}

export function checkRetention(what: string, retentionMs: number, neededMs: number, fix = PROVISION): Finding[] {
  if (retentionMs > neededMs) return [];
  const problem = `${what} keeps messages for ${formatMs(retentionMs)}, but a retry may wait there for ${formatMs(neededMs)}.`;
  return [{ severity: 'error', code: 'RETENTION_TOO_SHORT', problem, fix }];
}
