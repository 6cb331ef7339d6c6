// What a consumer guarantees about handlers and dead letters holds in Lambda too.
import { AsyncLocalStorage } from 'node:async_hooks';
import { deadLetters, provision, publish } from '@redeliver/core';
import { lambdaHandler } from '@redeliver/sqs';
import { describe, expect, onTestFinished } from 'vitest';
import { listed, numbered, until } from '../fixture.ts';
import { bare, it, policy } from './fixture.ts';
import type { Rule } from './front.ts';
import { eventFrom, runMapping } from './mapping.ts';

const group = 'billing';
const bodies = (count: number) => numbered(count).map((body) => ({ body }));

/** Letters are kept for 14 days, and those that are there at the first look are 10 days old. */
function ageing(): Rule {
  let old: Set<string> | undefined;
  return async ({ action, queue }, pass) => {
    const output = await pass();
    if (!queue.endsWith('-dlq')) return output;
    if (action === 'GetQueueAttributes') output.Attributes.MessageRetentionPeriod = '1209600';
    for (const { MessageId, Attributes } of output.Messages ?? []) {
      old ??= new Set(output.Messages.map((each: { MessageId: string }) => each.MessageId));
      if (old.has(MessageId)) Attributes.SentTimestamp = String(Date.now() - 10 * 86_400_000);
    }
    return output;
  };
}

describe.concurrent('in Lambda', () => {
  for (const [what, handler, dead] of [
    ['an Observable', { handle: () => ({ subscribe() {}, pipe() {}, '@@observable'() {} }) }, 3],
    ['only the messages that were saved', { handleBatch: (messages: unknown[]) => messages.slice(1) }, 3],
    ['saved orders', { handleBatch: (messages: unknown[]) => messages.map(() => ({ id: 1, status: 'fulfilled' })) }, 0],
  ] as const) {
    it(`a handler that returns ${what} leaves ${dead} dead letters`, async ({ base: source, connect }) => {
      const { broker } = await connect();
      await provision(broker, { source, group, policy });
      await publish(broker, source, bodies(3));
      await runMapping(source, lambdaHandler(broker, { source, group, policy, ...handler }), false);
      expect(await bare.depth(`${source}-dlq`)).toBe(dead);
    });
  }

  it("each run begins in its invocation's scope, and not in another run's", async ({ base: source, connect }) => {
    const { broker } = await connect();
    await provision(broker, { source, group });
    const storage = new AsyncLocalStorage<string>();
    const found: unknown[] = [];
    const handler = lambdaHandler(broker, {
      ...{ source, group, concurrency: 2 },
      handle(message) {
        found.push(storage.getStore());
        storage.enterWith(message.text());
      },
    });
    for (const invocation of ['first', 'second']) {
      await publish(broker, source, bodies(10));
      await storage.run(invocation, () => runMapping(source, handler, false));
    }
    expect(found).toEqual([...Array(10).fill('first'), ...Array(10).fill('second')]);
  });

  it('a FIFO message that is due in two days is hidden for as long as SQS allows', async ({ base, connect }) => {
    const { broker, calls } = await connect();
    const subscription = { source: `${base}.fifo`, group, ordering: 'key' } as const;
    await provision(broker, subscription);
    await publish(broker, subscription.source, { key: 'k', body: 'later', delay: '2d' });
    const handler = lambdaHandler(broker, {
      ...subscription,
      reportBatchItemFailures: true,
      handle: () => expect.unreachable(),
    });
    expect((await handler(await eventFrom(subscription.source))).batchItemFailures).toHaveLength(1);
    const hidings = calls.filter(({ action, queue }) => action.startsWith('Change') && queue === subscription.source);
    expect(hidings.map(({ input }) => Math.round(input.Entries[0].VisibilityTimeout / 3600))).toEqual([11]);
  });

  it('a canary is seen to succeed', async ({ base: source, connect }) => {
    const { broker } = await connect();
    await provision(broker, { source, group });
    await bare.send(
      `${source}-dlq`,
      numbered(3).map((MessageBody) => ({ MessageBody })),
    );
    const redriving = deadLetters(broker, { source, group }).redrive({ canary: 1, canaryWait: '2m' });
    await until(async () => (await bare.depth(source)) > 0);
    await runMapping(source, lambdaHandler(broker, { source, group, handle() {} }), false);
    expect(await redriving).toMatchObject({ moved: 3, complete: true });
  });

  it('an argument or an option that would do nothing is refused', async ({ base: source, connect }) => {
    const { broker } = await connect();
    const options = { source, group, handle() {} };
    expect(() => lambdaHandler(broker, options, { reportBatchItemFailures: true } as never)).toThrow(/second/);
    expect(() => lambdaHandler(broker, { ...options, breaker: true } as never)).toThrow(/breaker/);
    expect(() => lambdaHandler(broker, { ...options, reportFailures: true } as never)).toThrow(/reportFailures/);
  });

  it('one container renews old dead letters, and the next does not read them', async ({ base: source, connect }) => {
    const { broker, calls } = await connect({ rule: ageing() });
    await provision(broker, { source, group });
    await bare.send(`${source}-dlq`, [{ MessageBody: 'old' }]);
    const [original] = await bare.peek(`${source}-dlq`);
    const invoke = () => lambdaHandler(broker, { source, group, handle() {} })({ Records: [] });
    await invoke();
    const stored = await bare.peek(`${source}-dlq`);
    expect(stored).toMatchObject([
      { Body: 'old', MessageId: expect.not.stringContaining(original.MessageId as string) },
    ]);

    calls.length = 0;
    await invoke();
    expect(calls.filter(({ action, queue }) => action === 'ReceiveMessage' && queue.endsWith('-dlq'))).toEqual([]);
    expect(await listed(broker, { source, group })).toMatchObject([{ id: original.MessageId }]);
  });
});

it("prints doctor's warnings, and that a short timeout leaves no time for dead letters", async ({
  base: source,
  connect,
}) => {
  const warnings: string[] = [];
  const listen = ({ message }: Error) => void warnings.push(message);
  process.on('warning', listen);
  onTestFinished(() => void process.off('warning', listen));
  const { broker } = await connect({ rule: ageing() });
  for (const QueueName of [source, `${source}-dlq`]) await bare.client.createQueue({ QueueName });
  await bare.send(`${source}-dlq`, [{ MessageBody: 'old' }]);
  const handler = lambdaHandler(broker, { source, group, handle() {} });
  // On a busy machine an invocation may use up its time before it gets that far.
  await until(async () => {
    await handler({ Records: [] }, { getRemainingTimeInMillis: () => 5000 }).catch(() => {});
    return warnings.some((warning) => /too little time/.test(warning));
  });
  expect(warnings.filter((warning) => warning.includes(`"${source}" has no RedrivePolicy`))).toHaveLength(1);
});
