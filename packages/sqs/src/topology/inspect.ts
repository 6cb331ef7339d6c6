import { checkDeliveryLimit, type Finding, missing, notChecked } from '@redeliver/core/driver';
import { checkRetention, formatMs, hasCode, missingMarks, PROVISION } from '@redeliver/core/internal';
import { unlessMissing, unlessMissingOrDenied } from '../errors.ts';
import { type Attributes, maxBytesOf, redrivePolicyOf, retentionMsOf } from '../protocol/attributes.ts';
import { MAX_BYTES, MAX_RECEIVE_COUNT, MAX_VISIBILITY_SECONDS } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { maxReceiveCountOf, orderingMismatch } from './plan.ts';
import { redrivesElsewhere, type Topology, taken } from './topology.ts';

/** A message's age starts again when core sends a copy, which it does after this many waits in place. */
const WAITS_IN_PLACE = 4;

export async function inspect(topology: Topology, signal: AbortSignal): Promise<Finding[]> {
  const { route, queue, deadLetters, records } = topology;
  // Wrong credentials fail here, and are not mistaken for a narrow role.
  if (!(await queue.url(signal).catch(unlessMissing))) return [missing(`Queue "${queue.name}"`)];

  const findings: Finding[] = [];
  const read = <T>(from: SqsQueue, action: string, call: Promise<T>): Promise<T | undefined> =>
    call.catch((thrown) => {
      if (!hasCode(thrown, 'ACCESS_DENIED', 'NOT_PROVISIONED')) throw thrown;
      const what = `Queue "${from.name}"`;
      // SQS may not tell a narrow role whether a queue exists, and a native consumer never touches its dead letters.
      const hidden = topology.native && from === deadLetters && /have access/.test(String(thrown.cause));
      if (thrown.code === 'ACCESS_DENIED' || hidden) {
        findings.push(notChecked(what, 'access was denied', `Allow ${action} on it.`));
      } else if (action !== 'sqs:ListQueueTags') findings.push(missing(what));
      return undefined;
    });
  const [live, liveDeadLetters, tags, liveRecords] = await Promise.all([
    read(queue, 'sqs:GetQueueAttributes', queue.attributes(signal)),
    read(deadLetters, 'sqs:GetQueueAttributes', deadLetters.attributes(signal)),
    read(queue, 'sqs:ListQueueTags', queue.tags(signal)),
    records?.attributes(signal).catch(unlessMissingOrDenied),
  ]);

  if (queue.fifo && route.ordering !== 'key') {
    findings.unshift({ severity: 'error', code: 'UNSUPPORTED', ...orderingMismatch(queue.name) });
  }
  if (tags) findings.unshift(...taken(queue.name, tags, route, 'queue'));
  if (live) findings.unshift(...checkRedrive(topology, live), ...checkWaits(topology, live));
  if (live) findings.push(...checkSize(topology, live));
  if (live && liveDeadLetters) findings.push(...checkDeadLetters(topology, live, liveDeadLetters));
  if (live && liveDeadLetters) findings.push(...checkSibling(topology, live, deadLetters, liveDeadLetters));
  if (live && records && liveRecords) findings.push(...checkSibling(topology, live, records, liveRecords));
  if (records && !liveRecords) findings.push(missingMarks(`Queue "${records.name}"`));
  return findings;
}

const isAdopted = ({ route }: Topology): boolean => Object.values(route.names).some((name) => name !== undefined);

function checkRedrive(topology: Topology, live: Attributes): Finding[] {
  const { route, native, queue, deadLetters } = topology;
  const what = `Queue "${queue.name}"`;
  const wanted = `Give it a RedrivePolicy to "${deadLetters.name}" with maxReceiveCount ${maxReceiveCountOf(route, native)}.`;
  const fix = isAdopted(topology) ? wanted : PROVISION;
  const policy = redrivePolicyOf(live);
  if (!policy) {
    const problem = `${what} has no RedrivePolicy, so ${native ? 'nothing is ever dead-lettered' : 'a message that cannot be copied returns until it expires'}.`;
    return [{ severity: native ? 'error' : 'warning', code: 'UNSAFE_TOPOLOGY', problem, fix }];
  }
  if (policy.target !== deadLetters.name) return [redrivesElsewhere(topology, policy)];
  const needs = native ? { ...route, leastDeliveries: route.attempts } : route;
  return checkDeliveryLimit(what, policy.maxReceiveCount, needs, fix);
}

function checkWaits(topology: Topology, live: Attributes): Finding[] {
  const { route, native, queue } = topology;
  const capMs = MAX_VISIBILITY_SECONDS * 1000;
  const waits = Math.min(route.attempts - 1, native || queue.fifo ? MAX_RECEIVE_COUNT : WAITS_IN_PLACE);
  const allMs = waits * Math.min(route.longestWaitMs, capMs);
  const fix = isAdopted(topology) ? 'Raise its MessageRetentionPeriod, or shorten the waits.' : PROVISION;
  return checkRetention(`Queue "${queue.name}"`, retentionMsOf(live), queue.fifo ? Math.min(allMs, capMs) : allMs, fix);
}

function checkSize(topology: Topology, live: Attributes): Finding[] {
  if (maxBytesOf(live) >= MAX_BYTES) return [];
  const problem = `Queue "${topology.queue.name}" takes ${maxBytesOf(live)} bytes a message, but the plan promises ${MAX_BYTES}.`;
  const fix = isAdopted(topology) ? 'Raise its MaximumMessageSize.' : PROVISION;
  return [{ severity: 'warning', code: 'TOPOLOGY_DIFFERS', problem, fix }];
}

/** A queue that holds parts of the source's messages should have its key, and be in its account. */
function checkSibling(topology: Topology, live: Attributes, { name }: SqsQueue, own: Attributes): Finding[] {
  const source = topology.queue.name;
  const findings: Finding[] = [];
  if (live.KmsMasterKeyId && !own.KmsMasterKeyId) {
    const problem = `Queue "${source}" is encrypted with a KMS key, but "${name}" is not.`;
    const fix = isAdopted(topology) ? `Set its KmsMasterKeyId to ${live.KmsMasterKeyId}.` : PROVISION;
    findings.push({ severity: 'warning', code: 'UNSAFE_TOPOLOGY', problem, fix });
  }
  const [account, ownAccount] = [live, own].map(({ QueueArn }) => QueueArn?.split(':')[4]);
  if (account !== ownAccount) {
    const problem = `Queue "${name}" is in account ${ownAccount}, but "${source}" is in ${account}, so SQS moves nothing to it and other accounts' consumers do not use it.`;
    const fix = `Empty it, then run "redeliver provision" with credentials of account ${account}.`;
    findings.push({ severity: 'warning', code: 'TOPOLOGY_DIFFERS', problem, fix });
  }
  return findings;
}

function checkDeadLetters({ queue, deadLetters }: Topology, live: Attributes, own: Attributes): Finding[] {
  const findings: Finding[] = [];
  const warn = (code: Finding['code'], problem: string, fix: string): void => {
    findings.push({ severity: 'warning', code, problem: `Queue "${deadLetters.name}" ${problem}`, fix });
  };
  if (retentionMsOf(own) < retentionMsOf(live)) {
    const problem = `keeps messages for ${formatMs(retentionMsOf(own))}, less than "${queue.name}" does, so an old message that SQS moves there expires at once.`;
    warn('RETENTION_TOO_SHORT', problem, 'Raise its MessageRetentionPeriod.');
  }
  const [bytes, ownBytes] = [maxBytesOf(live), maxBytesOf(own)];
  if (ownBytes < bytes) {
    const problem = `takes ${ownBytes} bytes a message, but "${queue.name}" takes ${bytes}.`;
    warn('UNSAFE_TOPOLOGY', problem, 'Raise its MaximumMessageSize.');
  }
  if (redrivePolicyOf(own)) {
    warn('UNSAFE_TOPOLOGY', 'has a RedrivePolicy, so listing its letters would move them on.', 'Remove that policy.');
  }
  return findings;
}
