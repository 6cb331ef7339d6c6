// What AWS documents of SQS and the emulators leave out, as rules for the front.
import { setTimeout as delay } from 'node:timers/promises';
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';
import { type Json, type Rule, refusal } from './front.ts';

/** A whole number from 1 to `most`. */
type Roll = (most: number) => number;

export function dice(seed: number): Roll {
  const generator = xoroshiro128plus(seed);
  return (most) => unsafeUniformIntDistribution(1, most, generator);
}

/** The first rule is nearest to the client. */
export function chain(...[first, ...rest]: Rule[]): Rule {
  if (!first) return (_, pass) => pass();
  const next = chain(...rest);
  return (call, pass) =>
    first(call, (input = call.input, action = call.action) =>
      next({ ...call, input, action }, (changed = input, other = action) => pass(changed, other)),
    );
}

const attributesOf = async ({ input }: Json, pass: Parameters<Rule>[1]) =>
  (await pass({ QueueUrl: input.QueueUrl, AttributeNames: ['All'] }, 'GetQueueAttributes')).Attributes;
const isCount = (name: string) => name.startsWith('ApproximateNumberOf');
const only = (attributes: Json, wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(attributes).filter(([name]) => wanted(name)));

export const atMostAPoll =
  (most: number): Rule =>
  ({ action, input }, pass) =>
    action === 'ReceiveMessage'
      ? pass({ ...input, MaxNumberOfMessages: Math.min(most, input.MaxNumberOfMessages) })
      : pass();

/** Any poll may bring fewer messages than there are. A short poll often brings none, and a long one rarely. */
export const sparsePolls =
  (roll: Roll): Rule =>
  async (call, pass) => {
    if (call.action !== 'ReceiveMessage') return pass();
    const { WaitTimeSeconds = 0, MaxNumberOfMessages = 1 } = call.input;
    if (roll(WaitTimeSeconds > 0 ? 50 : 3) === 1) return delay(WaitTimeSeconds * 1000, {});
    return roll(2) === 1 ? pass() : atMostAPoll(roll(MaxNumberOfMessages))(call, pass);
  };

/** Counts are those of up to `lagMs` ago. */
export function laggingCounts(lagMs: number): Rule {
  const samples = new Map<string, { at: number; counts: Promise<Json> }>();
  return async (call, pass) => {
    if (!call.input.QueueUrl) return pass();
    let sample = samples.get(call.queue);
    if (!sample || performance.now() - sample.at > lagMs) {
      const counts = attributesOf(call, pass).then(
        (all) => only(all, isCount),
        () => ({}),
      );
      sample = { at: performance.now(), counts };
      samples.set(call.queue, sample);
    }
    const counts = await sample.counts;
    const output = await pass();
    if (call.action === 'GetQueueAttributes') Object.assign(output.Attributes, counts);
    return output;
  };
}

/** For `lagMs` after a change, a reading shows the old settings whenever `isBehind` says so. */
export function laggingSettings(lagMs: number, isBehind = () => true): Rule {
  const before = new Map<string, { until: number; settings: Json }>();
  return async (call, pass) => {
    if (call.action === 'SetQueueAttributes') {
      const settings = only(await attributesOf(call, pass), (name) => !isCount(name));
      before.set(call.queue, { until: performance.now() + lagMs, settings });
    }
    const output = await pass();
    const old = before.get(call.queue);
    if (call.action !== 'GetQueueAttributes' || !old || performance.now() > old.until || !isBehind()) return output;
    return { Attributes: { ...old.settings, ...only(output.Attributes, isCount) } };
  };
}

/** At the limit a long poll brings nothing, and a short poll of a standard queue fails. Delayed messages do not count. */
export const inFlightLimit =
  (limit: number): Rule =>
  async (call, pass) => {
    if (call.action !== 'ReceiveMessage') return pass();
    const room = limit - Number((await attributesOf(call, pass)).ApproximateNumberOfMessagesNotVisible);
    if (room > 0) return atMostAPoll(room)(call, pass);
    const { WaitTimeSeconds = 0 } = call.input;
    if (WaitTimeSeconds === 0 && !call.queue.endsWith('.fifo')) throw refusal('OverLimit', 'Too many in flight.', 403);
    return delay(WaitTimeSeconds * 1000, {});
  };

export const throttling =
  (roll: Roll, oneIn: number): Rule =>
  (_, pass) =>
    roll(oneIn) === 1 ? Promise.reject(refusal('RequestThrottled', 'Rate exceeded', 403)) : pass();

/**
 * A standard queue delivers again a message that was deleted, or that waits for its retry. The duplicate goes to the
 * client that had the original, known by an access key of its own. Elsewhere it would be a second run, which the
 * guarantees allow, but which a scenario that counts runs could not tell from a fault.
 */
export function duplicates(roll: Roll, oneIn: number, where = (queue: string) => !/\.fifo$|-dlq$/.test(queue)): Rule {
  const chosen = new Map<string, { message: Json; lease: number }>();
  const due = new Map<string, { message: Json; until: number }[]>();
  return async ({ action, queue, input, headers }, pass) => {
    const client = /Credential=(client-[^/]+)/.exec(headers.authorization ?? '')?.[1];
    if (!client || !where(queue)) return pass();
    const key = `${client} ${queue}`;
    const again = action === 'ReceiveMessage' && due.get(key)?.shift();
    if (again && again.until > performance.now()) return { Messages: [again.message] };

    const askedAt = performance.now();
    const output = await pass();
    for (const message of output.Messages ?? []) {
      if (roll(oneIn) === 1) chosen.set(message.ReceiptHandle, { message, lease: input.VisibilityTimeout });
    }
    for (const { Id, ReceiptHandle, VisibilityTimeout: seconds = Infinity } of input.Entries ?? []) {
      const { message, lease } = chosen.get(ReceiptHandle) ?? {};
      if (!message || seconds === lease || !output.Successful?.some((each: Json) => each.Id === Id)) continue;
      chosen.delete(ReceiptHandle);
      due.set(key, [...(due.get(key) ?? []), { message, until: askedAt + (seconds - 3) * 1000 }]);
    }
    return output;
  };
}

/** All of the above. Lags are seconds where AWS allows a minute, and the limit is a hundredth of AWS's. */
export function awsRules(seed: number): Rule {
  const roll = dice(seed);
  return chain(
    throttling(roll, 100),
    duplicates(roll, 10),
    sparsePolls(roll),
    inFlightLimit(1200),
    laggingCounts(2000),
    laggingSettings(2000),
  );
}
