import { setImmediate } from 'node:timers/promises';
import { fixed, NonRetryableError, provision, publish } from '@redeliver/core';
import { lambdaHandler } from '@redeliver/sqs';
import { describe, expect, vi } from 'vitest';
import { readTable } from '../../../packages/sqs/src/protocol/record-table.ts';
import { numbered } from '../fixture.ts';
import { atMostAPoll } from './aws-rules.ts';
import { bare, it, policy } from './fixture.ts';
import { eventFrom, runMapping } from './mapping.ts';

const group = 'billing';

describe.concurrent('lambdaHandler', () => {
  const cases = [
    { mapping: false, option: false, mode: 'copy' },
    { mapping: true, option: false, mode: 'copy' },
    { mapping: true, option: true, mode: 'copy' },
    { mapping: false, option: false, mode: 'native' },
  ] as const;

  for (const { mapping, option, mode } of cases) {
    for (const fifo of [false, true]) {
      const title = `${fifo ? 'FIFO' : 'standard'}, ${mode}, the mapping reports: ${mapping}, the option: ${option}`;
      if (fifo && mode === 'native') continue;
      it(`applies the policy: ${title}`, async ({ base: name, connect }) => {
        const { broker } = await connect({ mode });
        const [source, dead] = fifo ? [`${name}.fifo`, `${name}-dlq.fifo`] : [name, `${name}-dlq`];
        const subscription = {
          source,
          group,
          policy: { ...policy, backoff: fixed(300) },
          ordering: fifo ? 'key' : 'none',
        } as const;
        await provision(broker, subscription);
        const headers = { bytes: Buffer.of(0, 255) };
        await publish(
          broker,
          source,
          ['hopeless', 'third', 'refused', 'fine'].map((body) => ({ body, key: 'k', headers })),
        );

        const runs: { run: string; at: number; headers: unknown }[] = [];
        const handler = lambdaHandler(broker, {
          ...subscription,
          reportBatchItemFailures: option,
          handle(message, { attempt }) {
            const body = message.text();
            runs.push({ run: `${body} ${attempt}`, at: Date.now(), headers: message.headers });
            if (body === 'refused') throw new NonRetryableError('no');
            if (body === 'hopeless' || (body === 'third' && attempt < 3)) throw new Error('again');
          },
        });
        const errors = await runMapping(source, handler, mapping);

        const expected = [
          'hopeless 1',
          'hopeless 2',
          'hopeless 3',
          'third 1',
          'third 2',
          'third 3',
          'refused 1',
          'fine 1',
        ];
        const order = runs.map(({ run }) => run);
        expect(fifo ? order : order.toSorted()).toEqual(fifo ? expected : expected.toSorted());
        const at = (run: string) => runs.find((each) => each.run === run)?.at as number;
        expect(at('third 2') - at('third 1')).toBeGreaterThanOrEqual(300);
        expect(runs.map((run) => run.headers)).toEqual(runs.map(() => headers));
        expect(errors.length > 0).toBe(!option && (fifo || mode === 'native'));

        const letters = await bare.drain(dead);
        expect(letters.map((letter) => letter.Body).sort()).toEqual(['hopeless', 'refused']);
        if (fifo) expect(readTable(await bare.peek(`${name}-fifo-marks.fifo`), []).entries.size).toBe(0);
      });
    }
  }

  it('counts the attempts of 40 failing keys exactly, with 10 invocations at once', async ({ base: name, connect }) => {
    const { broker } = await connect({ rule: atMostAPoll(3) });
    const subscription = { source: `${name}.fifo`, group, policy, ordering: 'key' } as const;
    await provision(broker, subscription);
    const keys = numbered(40);
    await publish(
      broker,
      subscription.source,
      keys.map((key) => ({ key, body: key })),
    );
    const attempts = keys.map((): number[] => []);
    const handler = () =>
      lambdaHandler(broker, {
        ...subscription,
        reportBatchItemFailures: true,
        handle(message, { attempt }) {
          attempts[Number(message.key)]?.push(attempt);
          throw new Error('no');
        },
      });
    await Promise.all(numbered(10).map(() => runMapping(subscription.source, handler(), true, 900_000)));
    expect(attempts).toEqual(keys.map(() => [1, 2, 3]));
  });

  it('goes on from the attempts that release 0.1.0 stored', async ({ base: name, connect }) => {
    const { broker } = await connect();
    const subscription = { source: `${name}.fifo`, group, policy, ordering: 'key' } as const;
    await provision(broker, subscription);
    await publish(broker, subscription.source, { key: 'k', body: 'waiting' });
    const [{ MessageId }] = await bare.receive(subscription.source, 0);
    const envelope = JSON.stringify({ v: 1, state: { source: subscription.source, group, attempts: 2 } });
    await bare.send(`${name}-fifo-marks.fifo`, [
      { MessageBody: `retry-${MessageId} 1 1 ${envelope}`, MessageGroupId: 'x' },
    ]);
    const attempts: number[] = [];
    const handler = lambdaHandler(broker, { ...subscription, handle: (_, { attempt }) => void attempts.push(attempt) });
    await runMapping(subscription.source, handler, false);
    expect(attempts).toEqual([3]);
  });

  it('keeps the first trace header on every copy, so that Lambda sees no loop', async ({ base: name, connect }) => {
    // What a function sends has its invocation's header with the count one higher, unless the message brings its own.
    let lineage = 0;
    const trace = (count: number) => ({ DataType: 'String', StringValue: `Root=1-0-0;Lineage=1:43e12f0f:${count}` });
    const { broker } = await connect({
      rule({ action, input }, pass) {
        if (action !== 'SendMessageBatch') return pass();
        for (const entry of input.Entries) entry.MessageSystemAttributes ??= { AWSTraceHeader: trace(lineage + 1) };
        return pass(input);
      },
    });
    const subscription = { source: name, group, policy: { ...policy, attempts: 20 } };
    await provision(broker, subscription);
    await bare.send(name, [{ MessageBody: 'from outside Lambda' }]);
    const lineages: number[] = [];
    const handler = lambdaHandler(broker, { ...subscription, handle: () => Promise.reject(new Error('no')) });
    const countIn = ({ AWSTraceHeader = '0' }: { AWSTraceHeader?: string } = {}) =>
      Number(AWSTraceHeader.split(':').at(-1));
    const traced: typeof handler = (event, context) => {
      lineage = countIn(event.Records[0]?.attributes);
      lineages.push(lineage);
      return handler(event, context);
    };
    await runMapping(name, traced, false);
    // Lambda stops a chain at 16.
    expect(lineages).toEqual([0, ...Array(19).fill(1)]);
    expect(countIn((await bare.peek(`${name}-dlq`))[0]?.Attributes)).toBe(1);
  });

  it("hides its messages for the whole invocation if the queue's visibility timeout is shorter", async ({
    base: name,
    connect,
  }) => {
    const { broker, calls } = await connect();
    await provision(broker, { source: name, group });
    const invoke = async () => {
      await publish(broker, name, { body: 'slow' });
      const handler = lambdaHandler(broker, { source: name, group, handle() {} });
      await handler(await eventFrom(name), { getRemainingTimeInMillis: () => 900_000 });
      return calls.filter(({ action }) => action.startsWith('Change')).flatMap(({ input }) => input.Entries);
    };
    expect(await invoke()).toEqual([]);
    await bare.client.setQueueAttributes({ QueueUrl: await bare.urlOf(name), Attributes: { VisibilityTimeout: '30' } });
    expect(await invoke()).toMatchObject([{ VisibilityTimeout: 900 }]);
  });

  it('throws, and keeps the message, when its dead letter cannot be stored', async ({ base: name, connect }) => {
    const { broker } = await connect();
    await provision(broker, { source: name, group });
    const handler = lambdaHandler(broker, {
      source: name,
      group,
      handle: () => Promise.reject(new NonRetryableError('no')),
    });
    await handler({ Records: [] });
    await bare.client.deleteQueue({ QueueUrl: await bare.urlOf(`${name}-dlq`) });
    await publish(broker, name, { body: 'kept' });
    const invocation = handler(await eventFrom(name), { getRemainingTimeInMillis: () => 5000 });
    await expect(invocation).rejects.toMatchObject({ code: 'BATCH_INCOMPLETE' });
    expect(await bare.depth(name)).toBe(1);
  });

  it('refuses other events, other queues and other brokers', async ({ base: name, connect }) => {
    const { broker } = await connect();
    const options = { source: name, group, handle() {} };
    const handler = lambdaHandler(broker, options);
    await expect(handler({ detail: {} } as never)).rejects.toMatchObject({ code: 'INVALID_MESSAGE' });
    const record = {
      messageId: 'm',
      receiptHandle: 'r',
      body: 'b',
      attributes: {},
      eventSourceARN: 'arn:aws:sqs:r:0:other',
    };
    await expect(handler({ Records: [record] })).rejects.toMatchObject({ code: 'TOPOLOGY_DIFFERS' });
    expect(() => lambdaHandler({ ...broker, name: 'kafka' }, options)).toThrow(/sqs\(\)/);
  });
});

it('ends before Lambda would, and spends an attempt only on the run that had the time', async ({
  base: name,
  connect,
  onTestFinished,
}) => {
  const { broker } = await connect();
  const subscription = { source: name, group, policy: { ...policy, attempts: 1 } };
  await provision(broker, subscription);
  await publish(broker, name, [{ body: 'a' }, { body: 'b' }, { body: 'c' }]);
  const started: string[] = [];
  const handler = lambdaHandler(broker, {
    ...subscription,
    concurrency: 1,
    handle: (message) => new Promise(() => started.push(message.text())),
  });
  const event = await eventFrom(name);
  await handler({ Records: [] });
  // The clock stands still while SQS answers, so the time kept for settling is enough on any machine.
  vi.useFakeTimers({ toFake: ['Date', 'performance', 'performance', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const invocation = handler(event, { getRemainingTimeInMillis: () => 15_000 });
  while (started.length === 0) await setImmediate();
  await vi.advanceTimersByTimeAsync(11_000);
  while ((await bare.depth(`${name}-dlq`)) === 0) await setImmediate();
  await vi.advanceTimersByTimeAsync(1100);
  expect(await invocation).toEqual({ batchItemFailures: [] });

  expect((await bare.drain(`${name}-dlq`)).map((letter) => letter.Body)).toEqual(started.slice(0, 1));
  const back = await bare.receive(name);
  expect(back.map((message) => message.Attributes?.ApproximateReceiveCount)).toEqual(['1', '1']);
});
