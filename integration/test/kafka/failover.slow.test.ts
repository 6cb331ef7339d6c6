import { startBroker } from '@redeliver/brokers';
import { counts, provision, publish } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { expect, it } from 'vitest';
import { kafka as profile } from '../faults/clusters/kafka.ts';
import { numbered, until } from '../fixture.ts';
import { bodies, tapped, unique, watch } from './fixture.ts';
import { startJava } from './java.ts';

const JOIN_GROUP = 11;

it('publishes and joins, as Java does, while the coordinator is frozen in a join', { timeout: 300_000 }, async () => {
  await using cluster = await startBroker('kafka', { nodes: 3 });
  await using java = await startJava(cluster.url);
  await using broker = kafka({ url: cluster.url, partitions: 6 });
  const subscription = unique();
  const { source, group } = subscription;
  await provision(broker, subscription);
  const theirs = java.consume(`java-${group}`, source);
  await publish(broker, source, bodies(numbered(6)));
  await until(() => theirs.texts().length === 6);

  // It leads two of the source's partitions too.
  const coordinator = await profile.roles.coordinator(cluster, subscription);
  let frozen: Promise<void> | undefined;
  await using joining = tapped(cluster.url, {
    request(bytes) {
      if (bytes.readInt16BE(4) === JOIN_GROUP) frozen ??= coordinator.freeze();
    },
  });
  const ours = await watch(joining, subscription);
  await until(() => frozen !== undefined);
  await frozen;

  const during = numbered(60).map((text) => `during ${text}`);
  await publish(broker, source, bodies(during));
  await until(() => [ours, theirs].every(({ texts }) => during.every((text) => texts().includes(text))));
  await until(async () => (await counts(broker, subscription)).backlog === 0);
  await ours.consumer.stop();
  expect(ours.texts().sort()).toEqual([...numbered(6), ...during].sort());
  expect(new Set(theirs.texts())).toEqual(new Set(ours.texts()));
});
