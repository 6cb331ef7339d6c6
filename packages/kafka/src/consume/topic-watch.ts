import { sleep, systemClock } from '@redeliver/core/driver';
import type { Cluster } from '../protocol/cluster.ts';
import type { TopicMap } from '../protocol/metadata.ts';
import type { TopicPartition } from '../protocol/requests.ts';

const INTERVAL_MS = 2000;
/** Finding the tiers of other policies takes a list of all topics, which is large on a large cluster. */
const DISCOVER_EVERY = 30;

const shapeOf = (topics: TopicMap): string =>
  String(Array.from(topics, ([topic, partitions]) => `${topic}:${partitions[0]?.topicId}:${partitions.length}`).sort());

export interface Watched {
  readonly topics: TopicMap;
  readonly leaderless: readonly TopicPartition[];
  discover(): Promise<TopicMap>;
}

/** Resolves when a topic has come, gone or grown, when a partition has a leader again, or when `signal` aborts. */
export async function topicsChange(cluster: Cluster, watched: Watched, signal: AbortSignal): Promise<void> {
  const { topics, leaderless, discover } = watched;
  for (let round = 1; ; round++) {
    await sleep(systemClock, INTERVAL_MS, signal);
    if (signal.aborted) return;
    const looking = round % DISCOVER_EVERY === 0 ? discover() : cluster.topics([...topics.keys()]);
    // A failure here is an outage, which heartbeats report.
    const now = await looking.catch(() => undefined);
    if (!now) continue;
    if (shapeOf(now) !== shapeOf(topics)) return;
    if (leaderless.some(({ topic, partition }) => now.get(topic)?.[partition]?.leader)) return;
  }
}
