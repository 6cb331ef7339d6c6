import { setImmediate } from 'node:timers/promises';
import { fixed, NonRetryableError, provision, publish } from '@redeliver/core';
import { type LambdaHandler, lambdaHandler, type SqsEvent } from '@redeliver/sqs';
import { describe, expect, vi } from 'vitest';
import { bare, it, policy } from './fixture.ts';

const group = 'billing';

async function eventFrom(queue: string): Promise<SqsEvent> {
  const Records = (await bare.receive(queue, 600, 1)).map((message) => ({
    messageId: message.MessageId as string,
    receiptHandle: message.ReceiptHandle as string,
    body: message.Body as string,
    attributes: message.Attributes ?? {},
    messageAttributes: Object.fromEntries(
      Object.entries(message.MessageAttributes ?? {}).map(([name, { DataType = '', StringValue, BinaryValue }]) => [
        name,
        {
          dataType: DataType,
          stringValue: StringValue,
          binaryValue: BinaryValue && Buffer.from(BinaryValue).toString('base64'),
        },
      ]),
    ),
    eventSourceARN: `arn:aws:sqs:us-east-1:000000000000:${queue}`,
  }));
  return { Records };
}

/** Does what an event source mapping does, until the queue is empty. Resolves to the errors that invocations threw. */
async function runMapping(queue: string, handler: LambdaHandler, reportBatchItemFailures: boolean, timeoutMs = 60_000) {
  const errors: string[] = [];
  while ((await bare.depth(queue)) > 0) {
    const event = await eventFrom(queue);
    if (event.Records.length === 0) continue;
    const endsAt = Date.now() + timeoutMs;
    const result = await handler(event, { getRemainingTimeInMillis: () => endsAt - Date.now() }).catch((error) => {
      if (error.code !== 'BATCH_INCOMPLETE') throw error;
      errors.push(error.code);
    });
    const kept = reportBatchItemFailures ? (result?.batchItemFailures.map((each) => each.itemIdentifier) ?? []) : [];
    const done = result ? event.Records.filter((record) => !kept.includes(record.messageId)) : [];
    const Entries = done.map((record, id) => ({ Id: String(id), ReceiptHandle: record.receiptHandle }));
    if (Entries.length > 0) await bare.client.deleteMessageBatch({ QueueUrl: await bare.urlOf(queue), Entries });
  }
  return errors;
}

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
        if (fifo) expect(await bare.depth(`${name}-fifo-marks.fifo`)).toBe(0);
      });
    }
  }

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
