import { inspect } from 'node:util';
import { SQSClient } from '@aws-sdk/client-sqs';
import {
  consume,
  deadLetters,
  doctor,
  fixed,
  NonRetryableError,
  plan,
  provision,
  publish,
  RetryableError,
} from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import { describe, expect, vi } from 'vitest';
import { numbered, record, until } from '../fixture.ts';
import { CREDENTIALS, endpointOf } from './bare.ts';
import { bare, it, policy, url } from './fixture.ts';
import { failEntries, type Json, type Rule, refusal } from './front.ts';

const group = 'billing';
const codesOf = (findings: { severity: string; code: string }[]) =>
  findings.map((each) => `${each.severity} ${each.code}`);

/** A queue and its dead-letter queue, as Terraform would make them. */
async function managed(name: string, maxReceiveCount: number) {
  await bare.client.createQueue({ QueueName: `${name}-dead` });
  const { QueueArn } = await bare.attributes(`${name}-dead`);
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: QueueArn, maxReceiveCount });
  await bare.client.createQueue({ QueueName: name, Attributes: { RedrivePolicy } });
  return { source: name, group, policy, names: { deadLetters: `${name}-dead` } };
}

/** Allows only what the plan's IAM policy lists. */
function roleOf(iam: string): Rule {
  return async ({ action, queue }, pass) => {
    const allows = (each: Json) =>
      each.Resource.endsWith(`:${queue}`) && each.Action.includes(`sqs:${action.replace(/Batch$/, '')}`);
    if (!JSON.parse(iam).Statement.some(allows)) throw refusal('AccessDeniedException', `${action} is not allowed`);
    return pass();
  };
}

describe.concurrent('topology', () => {
  it('provisions twice at once, raises the receive limit and never lowers it', async ({ base: name, connect }) => {
    const { broker } = await connect({ mode: 'native' });
    const limitAfter = async (attempts: number) => {
      const subscription = { source: name, group, policy: { attempts } };
      await Promise.all([provision(broker, subscription), provision(broker, subscription)]);
      expect(await doctor(broker, subscription)).toEqual([]);
      return JSON.parse((await bare.attributes(name)).RedrivePolicy as string).maxReceiveCount;
    };
    expect([await limitAfter(3), await limitAfter(7), await limitAfter(2)]).toEqual([3, 7, 7]);
  });

  it('refuses a second group, and a source that is a dead-letter queue', async ({ base: name, connect }) => {
    const { broker } = await connect();
    await provision(broker, { source: name, group });
    const taken = { code: 'SOURCE_TAKEN', message: expect.stringContaining(group) };
    await expect(provision(broker, { source: name, group: 'audit' })).rejects.toMatchObject(taken);
    await expect(consume(broker, { source: name, group: 'audit', handle() {} })).rejects.toMatchObject(taken);
    await expect(provision(broker, { source: `${name}-dlq`, group })).rejects.toMatchObject(taken);
  });

  it('asks a consumer of a FIFO queue for ordering', async ({ base: name, connect }) => {
    const { broker } = await connect();
    await provision(broker, { source: `${name}.fifo`, group, ordering: 'key' });
    await expect(consume(broker, { source: `${name}.fifo`, group, handle() {} })).rejects.toThrow(/ordering: 'key'/);
  });

  it('leaves a managed queue as it is, and unwraps what SNS put there', async ({ base: name, connect }) => {
    const { broker, calls } = await connect();
    const subscription = await managed(name, 20);
    await expect(provision(broker, { source: name, group })).rejects.toThrow(`deadLetters: '${name}-dead'`);
    expect(codesOf(await doctor(broker, subscription))).toEqual(['warning NOT_PROVISIONED']);
    await provision(broker, subscription);
    const changed = calls.filter(({ action }) => /Create|Set|^Tag/.test(action)).map((call) => call.queue);
    expect(changed).toEqual([`${name}-marks.fifo`]);

    const MessageBody = JSON.stringify({
      Type: 'Notification',
      MessageId: 'm',
      TopicArn: 'arn:aws:sns:us-east-1:0:t',
      Message: 'order',
    });
    await bare.send(name, [{ MessageBody }]);
    const seen: string[] = [];
    const names = { queue: (await bare.urlOf(name)) as string, ...subscription.names };
    await consume(broker, {
      ...{ ...subscription, source: 'topic', names, unwrap: 'sns' },
      handle(message) {
        seen.push(message.text());
        throw new Error('no');
      },
    });
    await until(async () => (await bare.depth(`${name}-dead`)) === 1);
    expect(seen).toEqual(['order', 'order', 'order']);
    expect((await bare.peek(`${name}-dead`))[0]?.Body).toBe(MessageBody);
  });

  it('only warns about what a narrow role cannot check', async ({ base: name, connect }) => {
    const { broker } = await connect({
      mode: 'native',
      async rule({ action, queue }, pass) {
        if (queue !== name)
          throw refusal('QueueDoesNotExist', 'The specified queue does not exist or you do not have access to it.');
        if (action === 'ListQueueTags') throw refusal('AccessDenied', 'no', 403);
        return pass();
      },
    });
    // The tags, the dead-letter queue's settings, and the age of its letters.
    expect(codesOf(await doctor(broker, await managed(name, 3)))).toEqual(Array(3).fill('warning NOT_CHECKED'));
  });

  it('finds a low receive limit and short retention', async ({ base: name, connect }) => {
    const { broker } = await connect({
      async rule({ action, queue }, pass) {
        const output = await pass();
        if (action === 'GetQueueAttributes') output.Attributes.MessageRetentionPeriod = queue === name ? '120' : '60';
        return output;
      },
    });
    const subscription = { ...(await managed(name, 2)), policy: { attempts: 3, backoff: fixed('70s') } };
    expect(codesOf(await doctor(broker, subscription))).toEqual([
      'error RECEIVE_LIMIT_TOO_LOW',
      'error RETENTION_TOO_SHORT',
      'warning RETENTION_TOO_SHORT',
      'warning NOT_PROVISIONED',
    ]);
  });
});

describe.concurrent('permissions', () => {
  const allowing = (Action: readonly string[], queues: readonly string[]) =>
    roleOf(JSON.stringify({ Statement: queues.map((queue) => ({ Action, Resource: `:${queue}` })) }));

  it('suffice as listed for provision, a producer and an operator', async ({ base: name, connect }) => {
    const subscription = { source: name, group, policy };
    const { permissions, resources, formats } = plan((await connect()).broker, subscription);
    const queues = resources.map((resource) => resource.name);
    await bare.client.createQueue({ QueueName: name });
    await provision((await connect({ rule: allowing(permissions.provision, queues) })).broker, subscription);
    const { broker: producer } = await connect({ rule: allowing(['sqs:GetQueueUrl', 'sqs:SendMessage'], [name]) });
    await publish(producer, name, { body: 'new' });

    await bare.send(
      `${name}-dlq`,
      numbered(3).map((MessageBody) => ({ MessageBody })),
    );
    const { broker: operator } = await connect({ rule: roleOf(formats?.iam?.() as string) });
    const letters = deadLetters(operator, subscription);
    expect(await letters.redrive({ limit: 2 })).toMatchObject({ moved: 2, failed: 0 });
    expect(await letters.purge()).toMatchObject({ purged: 1, complete: true });
    // The lock was really taken, in the group's records.
    expect(await Promise.all([name, `${name}-marks.fifo`].map(bare.depth))).toEqual([3, 1]);
  });
});

describe.concurrent('consuming', () => {
  it('holds a delayed message in memory if a native role may not send it again', async ({ base: source, connect }) => {
    const { broker: owner } = await connect({ mode: 'native' });
    const iam = (await provision(owner, { source, group, policy })).formats?.iam?.() as string;
    const { runs, errors } = await record((await connect({ mode: 'native', rule: roleOf(iam) })).broker, {
      source,
      group,
      policy,
    });
    const at = Date.now() + 4000;
    await publish(owner, source, { body: 'later', at: new Date(at) });
    await until(() => runs.length > 0);
    expect([runs[0].attempt, runs[0].at >= at, errors]).toEqual([1, true, []]);
  });

  for (const mode of ['copy', 'native'] as const) {
    for (const fifo of [false, true]) {
      it(`gives exact attempts with the least IAM policy: ${mode}${fifo ? ', FIFO' : ''}`, async ({
        base: name,
        connect,
      }) => {
        const [source, dead] = fifo ? [`${name}.fifo`, `${name}-dlq.fifo`] : [name, `${name}-dlq`];
        const subscription = { source, group, policy, ordering: fifo ? 'key' : 'none' } as const;
        const { broker: owner } = await connect({ mode });
        const iam = (await provision(owner, subscription)).formats?.iam?.() as string;
        expect(iam.includes('SendMessage')).toBe(mode === 'copy');
        await publish(
          owner,
          source,
          ['hopeless', 'refused', 'second', 'fine'].map((body) => ({ body, key: 'k' })),
        );

        const { broker } = await connect({ mode, rule: roleOf(iam) });
        expect(await doctor(broker, subscription)).toEqual([]);
        const runs: Record<string, number[]> = {};
        await consume(broker, {
          ...subscription,
          handle(message, { attempt }) {
            const body = message.text();
            runs[body] = [...(runs[body] ?? []), attempt];
            if (body === 'refused') throw new NonRetryableError('no');
            if (body === 'hopeless' || (body === 'second' && attempt === 1)) throw new Error('again');
          },
        });
        await until(async () => (await bare.depth(dead)) === 2 && (await bare.depth(source)) === 0);
        expect(runs).toEqual({ hopeless: [1, 2, 3], refused: [1], second: [1, 2], fine: [1] });
      });
    }
  }

  for (const mode of ['copy', 'native'] as const) {
    it(`gives a fresh budget to a letter that StartMessageMoveTask returns: ${mode}`, async ({
      base: name,
      connect,
    }) => {
      const { broker } = await connect({ mode });
      const subscription = { source: name, group, policy };
      await provision(broker, subscription);
      await publish(broker, name, { body: 'again' });
      const attempts: number[] = [];
      await consume(broker, {
        ...subscription,
        handle(_, { attempt }) {
          attempts.push(attempt);
          throw new Error('no');
        },
      });
      const dead = async () => (await bare.depth(`${name}-dlq`)) === 1 && (await bare.depth(name)) === 0;
      await until(dead);
      const [from, to] = await Promise.all([bare.attributes(`${name}-dlq`), bare.attributes(name)]);
      await bare.client.startMessageMoveTask({ SourceArn: from.QueueArn, DestinationArn: to.QueueArn });
      await until(async () => attempts.length > 3 && (await dead()));
      expect(attempts).toEqual([1, 2, 3, 1, 2, 3]);
    });
  }

  it('waits in place briefly or where no copy fits, and otherwise as a delayed copy', async ({
    base: name,
    connect,
  }) => {
    const { broker, calls } = await connect();
    const subscription = { source: name, group, policy: { jitter: 0, maxDelay: '2d' } };
    await provision(broker, subscription);
    await publish(
      broker,
      name,
      ['10s', '1h', '11h'.padEnd(2 ** 20 - 100)].map((body) => ({ body })),
    );
    const consumer = await consume(broker, {
      ...subscription,
      lease: '5m',
      handle: (message) => Promise.reject(new RetryableError('later', { after: message.text().trim() })),
    });
    let retries = 0;
    consumer.on('retry', () => retries++);
    await until(() => retries >= 3);
    const entries = calls.flatMap((call) => call.input.Entries ?? []);
    const hidden = entries.map((entry) => entry.VisibilityTimeout).filter((seconds) => seconds !== undefined);
    expect(new Set(hidden.map((seconds) => Math.round(seconds / 3600)))).toEqual(new Set([0, 11]));
    expect(entries.filter((entry) => entry.DelaySeconds)).toMatchObject([{ MessageBody: '1h', DelaySeconds: 900 }]);
  });

  it('keeps one poll open when idle, and gives back what it brings after stop', async ({ base: name, connect }) => {
    let open = 0;
    let most = 0;
    let gate: Promise<void> | undefined;
    const { broker, calls } = await connect({
      async rule({ action }, pass) {
        if (action !== 'ReceiveMessage') return pass();
        most = Math.max(most, ++open);
        await gate;
        return pass().finally(() => open--);
      },
    });
    const subscription = { source: name, group, policy };
    await provision(broker, subscription);
    const consumer = await consume(broker, { ...subscription, concurrency: 50, handle: () => expect.unreachable() });
    const polls = () => calls.filter((call) => call.action === 'ReceiveMessage').length;
    await until(() => polls() >= 2);
    let proceed = () => {};
    gate = new Promise((resolve) => (proceed = resolve));
    const before = polls();
    await until(() => polls() > before);

    const stopped = consumer.stop();
    await bare.send(name, [{ MessageBody: 'late' }]);
    proceed();
    await stopped;
    expect(most).toBe(1);
    expect(await bare.receive(name)).toMatchObject([{ Body: 'late', Attributes: { ApproximateReceiveCount: '1' } }]);
  });

  it('repeats only the entries that fail in a batch, and keeps a key in order', async ({ base: name, connect }) => {
    let entries = 0;
    const { broker } = await connect({
      rule: (call, pass) => (call.input.Entries ? failEntries(call, pass, () => ++entries % 23 === 0) : pass()),
    });
    const subscription = { source: `${name}.fifo`, group, policy, ordering: 'key' } as const;
    await provision(broker, subscription);
    const keys = numbered(4);
    await publish(
      broker,
      subscription.source,
      numbered(12).flatMap((body) => keys.map((key) => ({ body, key }))),
    );
    const seen = keys.map((): string[] => []);
    const consumer = await consume(broker, {
      ...subscription,
      handle: (message) => seen[Number(message.key)]?.push(message.text()),
    });
    consumer.on('error', () => {});
    await until(async () => (await bare.depth(subscription.source)) === 0);
    expect(seen).toEqual(keys.map(() => numbered(12)));
  });

  it('stores a FIFO message once when the answer to its send is lost', async ({ base: name, connect }) => {
    let sends = 0;
    const { broker } = await connect({
      async rule({ action }, pass) {
        const output = await pass();
        if (action === 'SendMessageBatch' && ++sends === 1) throw refusal('InternalFailure', 'lost', 500);
        return output;
      },
    });
    await provision(broker, { source: `${name}.fifo`, group, ordering: 'key' });
    await publish(broker, `${name}.fifo`, [{ body: 'same' }, { body: 'same' }]);
    expect([sends, await bare.depth(`${name}.fifo`)]).toEqual([2, 2]);
  });

  it('refuses only the message that a smaller queue cannot take, and has SQS move a letter that fits nowhere', async ({
    base: name,
    connect,
  }) => {
    const { broker } = await connect({
      async rule({ action, queue, input }, pass) {
        const tooLong = (entry: Json) => entry.MessageBody.length > (queue === name ? 2000 : 1000);
        if (action === 'SendMessageBatch' && input.Entries.some(tooLong))
          throw refusal('BatchRequestTooLong', 'too long');
        return pass();
      },
    });
    const subscription = await managed(name, 12);
    const bodies = ['x'.repeat(3000), 'x'.repeat(1500)].map((body) => ({ body }));
    await expect(publish(broker, name, bodies)).rejects.toMatchObject({
      code: 'MESSAGE_TOO_LARGE',
      failed: [{ index: 0 }],
    });
    let runs = 0;
    await consume(broker, { ...subscription, handle: () => Promise.reject(new NonRetryableError(`run ${++runs}`)) });
    await until(async () => (await bare.depth(`${name}-dead`)) === 1);
    expect(runs).toBe(1);
  });
});

describe.concurrent('connecting', () => {
  it("uses the user's client, and leaves it open", async ({ base: name }) => {
    const client = new SQSClient({ region: 'us-east-1', endpoint: endpointOf(url), credentials: CREDENTIALS });
    const destroy = vi.spyOn(client, 'destroy');
    const broker = sqs({ client });
    await provision(broker, { source: name, group });
    await publish(broker, name, { body: 'one' });
    await broker.close();
    expect([await bare.depth(name), destroy.mock.calls]).toEqual([1, []]);
    client.destroy();
  });

  it('names wrong credentials, without the token that SQS quotes', async ({ base: name, connect }) => {
    const { broker } = await connect({
      credentials: async () => ({ ...CREDENTIALS, sessionToken: 'marker-token' }),
      rule: () =>
        Promise.reject(refusal('InvalidSignatureException', 'No match.\nx-amz-security-token:marker-token', 403)),
    });
    const error = await consume(broker, { source: name, group, handle() {} }).catch((thrown) => thrown);
    expect(error.code).toBe('ACCESS_DENIED');
    expect(inspect(error, { depth: 9 })).not.toContain('marker-token');
  });
});
