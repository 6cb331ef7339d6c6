import { deepStrictEqual } from 'node:assert';
import type { Harness } from '@redeliver/conformance';
import { plan, type Subscription } from '@redeliver/core';
import { pollUntil } from '@redeliver/core/internal';
import { rocketmq } from '@redeliver/rocketmq';
import { bareRocketMq, type Native, type Stored } from './bare.ts';
import { watchHidden } from './hidden.ts';

/** What the proxy and the broker add to the messages of these tests. */
const SYSTEM =
  /^(__|TIMER_|(UNIQ_KEY|KEYS|TAGS|WAIT|PGROUP|CLUSTER|MSG_REGION|TRACE_ON|DELAY|\w+_(TIME|TIMESTAMP|TOPIC|QID|ID|GROUP))?$)/;

const headersOf = ({ properties }: Stored) =>
  Object.fromEntries(Object.entries(properties).filter(([name]) => !SYSTEM.test(name)));
const keyOf = ({ properties }: Stored) => properties.KEYS ?? properties.__SHARDINGKEY;

export async function harness(url: string): Promise<Harness> {
  const bare = await bareRocketMq(url);
  const countHidden = await watchHidden(bare);
  const { port, search } = new URL(url);
  const inboxOf = (subscription: Subscription) =>
    plan(rocketmq(url), subscription).resources.find(({ role }) => role === 'retry')?.name ?? '';
  const deadLettersOf = ({ group }: Subscription) => `%DLQ%${group}`;

  async function send(topic: string, { ordering }: Subscription, messages: Native[]) {
    const batches = ordering === 'key' ? messages.length : Math.ceil(messages.length / 500);
    const size = ordering === 'key' ? 1 : 500;
    for (let index = 0; index < batches; index++) {
      const batch = messages.slice(index * size, (index + 1) * size);
      await bare.send(topic, ordering === 'key' ? batch.map((each) => ({ ...each, group: each.keys?.[0] })) : batch);
    }
  }

  return {
    name: 'rocketmq',
    connect: () => rocketmq(url),
    network: {
      url,
      port: Number(port),
      connectVia: (via) => rocketmq(`rocketmq://127.0.0.1:${via}${search}`),
      withSecret(secret, via) {
        const place = `127.0.0.1:${via}?namesrv=127.0.0.1:${via}`;
        const credentials = { accessKey: 'app', accessSecret: secret, securityToken: secret };
        return [
          rocketmq(`rocketmq://app:${encodeURIComponent(secret)}@${place}`),
          rocketmq({ url: `rocketmq://${place}`, credentials }),
        ];
      },
    },
    sourceName: (base) => base,
    fanOut: true,
    shortestLeaseMs: 10_000,
    largestBodyBytes: 4 * 1024 * 1024,
    bare: {
      publish: (subscription, messages) =>
        send(
          subscription.source,
          subscription,
          messages.map(({ key, ...rest }) => ({ ...rest, keys: key ? [key] : [] })),
        ),
      async deadLetters(subscription) {
        const letters = await bare.read(deadLettersOf(subscription));
        return letters.map((letter) => ({ body: letter.body, key: keyOf(letter), headers: headersOf(letter) }));
      },
      async unsettled(subscription) {
        const { source, group } = subscription;
        const inbox = inboxOf(subscription);
        const unread = async () => (await bare.unread(group, source)) + (await bare.unread(group, inbox));
        // Before and after, since a message moves both ways between unread and hidden.
        const [before, hidden] = [await unread(), await countHidden(group, [source, inbox])];
        return hidden + Math.max(before, await unread());
      },
      async breakDeadLetters(subscription) {
        const topic = deadLettersOf(subscription);
        const routed = (wanted: boolean) =>
          pollUntil(async () => (await bare.isRouted(topic)) === wanted, AbortSignal.timeout(60_000));
        await bare.deleteTopic(topic);
        await routed(false);
        return async () => {
          await bare.createTopic(topic, 'NORMAL');
          await routed(true);
        };
      },
      async copyBack(subscription) {
        const copies = (await bare.read(deadLettersOf(subscription))).map((letter) => ({
          body: letter.body,
          keys: keyOf(letter)?.split(' '),
          tag: letter.properties.TAGS,
          headers: headersOf(letter),
        }));
        await send(subscription.source, subscription, copies);
      },
      async publishAwkward(subscription) {
        // With the trace context and the envelope, that is the most that the proxy takes.
        const headers = Object.fromEntries(
          Array.from({ length: 126 }, (_, index) => [`héader ${index}`, ` ${index} 🚀 `]),
        );
        const body = Buffer.from([0, 1, 2, 0xff, 0xfe]);
        const id = `awkward-${subscription.group}`;
        await send(subscription.source, subscription, [
          { body, id, keys: ['clé', 'second'], tag: 'a tag', traceContext: '00-ab', headers },
        ]);
        return async () => {
          const letter = (await bare.read(deadLettersOf(subscription))).at(-1) as Stored;
          const { redeliver: _envelope, ...kept } = headersOf(letter);
          const { UNIQ_KEY, KEYS, TAGS } = letter.properties;
          deepStrictEqual([letter.body, UNIQ_KEY, KEYS, TAGS], [body, id, 'clé second', 'a tag']);
          deepStrictEqual(kept, { ...headers, TRACE_CONTEXT: '00-ab' });
        };
      },
    },
    close: async () => bare.close(),
  };
}
