import { setTimeout as delay } from 'node:timers/promises';
import { pollUntil } from '@redeliver/core/internal';
import kafkajs, {
  type Admin,
  type Broker,
  type Cluster,
  type KafkaMessage,
  type Message,
  type Producer,
} from 'kafkajs';

const { Kafka, Partitioners, logLevel } = kafkajs;

export type Stored = KafkaMessage & { partition: number };

type ListsOffsets = { listOffsets(request: object): Promise<{ responses: { partitions: { offset: string }[] }[] }> };

export const hostsOf = (url: string): string[] => url.replace(/^.*\/\/|\?.*$/g, '').split(',');

/** A new topic takes a moment to become usable, and a new coordinator to load its groups. */
async function persist<T>(call: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (tries === 300) throw error;
      await delay(100);
    }
  }
}

/** Kafka through kafkajs alone. */
export class Bare {
  readonly kafka: kafkajs.Kafka;
  readonly admin: Admin;
  readonly producer: Producer;
  #cluster!: Cluster;

  private constructor(url: string) {
    this.kafka = new Kafka({ brokers: hostsOf(url), logLevel: logLevel.NOTHING, connectionTimeout: 30_000 });
    this.admin = this.kafka.admin();
    this.producer = this.kafka.producer({
      createPartitioner: Partitioners.DefaultPartitioner,
      allowAutoTopicCreation: false,
    });
    // An assigner is the one place where kafkajs shows its cluster, which can read a topic without a group.
    const capture = ({ cluster }: { cluster: Cluster }) => {
      this.#cluster = cluster;
      return undefined as never;
    };
    this.kafka.consumer({ groupId: 'unused', partitionAssigners: [capture], allowAutoTopicCreation: false });
  }

  static async connect(url: string): Promise<Bare> {
    const bare = new Bare(url);
    await Promise.all([bare.admin.connect(), bare.producer.connect(), bare.#cluster.connect()]);
    await bare.#cluster.refreshMetadata();
    return bare;
  }

  /** Each partition's leader. Asking a broker directly keeps deleted topics out of kafkajs's caches. */
  async #leaders(topic: string): Promise<Broker[]> {
    const { topicMetadata } = await (await this.#cluster.findControllerBroker()).metadata([topic]);
    const partitions = topicMetadata[0]?.partitionMetadata.toSorted((a, b) => a.partitionId - b.partitionId) ?? [];
    return Promise.all(partitions.map(({ leader }) => this.#cluster.findBroker({ nodeId: String(leader) })));
  }

  async create(topic: string, numPartitions = 1, config: Record<string, string> = {}): Promise<void> {
    const configEntries = Object.entries(config).map(([name, value]) => ({ name, value }));
    await this.admin.createTopics({ topics: [{ topic, numPartitions, configEntries }], waitForLeaders: false });
    await persist(() => this.offsets(topic, -1));
  }

  async delete(topic: string): Promise<void> {
    await this.admin.deleteTopics({ topics: [topic], timeout: 30_000 });
    // The controller answers before the broker has let go of the topic.
    await pollUntil(async () => !(await this.admin.listTopics()).includes(topic), AbortSignal.timeout(60_000));
  }

  async send(topic: string, messages: Message[]): Promise<void> {
    await this.producer.send({ topic, messages });
  }

  /** By partition: the first offsets for -2, and the ends for -1. */
  async offsets(topic: string, timestamp: -1 | -2): Promise<number[]> {
    const offsets = (await this.#leaders(topic)).map(async (leader, partition) => {
      const request = { topics: [{ topic, partitions: [{ partition, timestamp }] }] };
      const { responses } = await (leader as Broker & ListsOffsets).listOffsets(request);
      return Number(responses[0]?.partitions[0]?.offset);
    });
    return Promise.all(offsets);
  }

  async read(topic: string): Promise<Stored[]> {
    const [starts, ends] = await Promise.all([this.offsets(topic, -2), this.offsets(topic, -1)]);
    const leaders = await this.#leaders(topic);
    const all: Stored[] = [];
    for (const [partition, end] of ends.entries()) {
      for (let offset = starts[partition] ?? 0; offset < end; ) {
        const partitions = [{ partition, fetchOffset: String(offset), maxBytes: 2 ** 22 }];
        const { responses } = await (leaders[partition] as Broker).fetch({
          maxWaitTime: 0,
          topics: [{ topic, partitions }],
        });
        for (const message of responses[0].partitions[0].messages as KafkaMessage[]) {
          if (Number(message.offset) < offset) continue;
          all.push({ ...message, partition });
          offset = Number(message.offset) + 1;
        }
      }
    }
    return all;
  }

  /** What lies beyond the group's commits, on the topics where it has any. */
  async lag(groupId: string, which: (topic: string) => boolean): Promise<number> {
    const { responses } = await persist(async () =>
      (await this.#cluster.findGroupCoordinator({ groupId })).offsetFetch({ groupId, topics: [] }),
    );
    let lag = 0;
    for (const { topic, partitions } of responses.filter(({ topic }) => which(topic))) {
      const ends = await this.offsets(topic, -1);
      for (const { partition, offset } of partitions) lag += (ends[partition] ?? 0) - Number(offset);
    }
    return lag;
  }

  async close(): Promise<void> {
    await Promise.all([this.admin.disconnect(), this.producer.disconnect(), this.#cluster.disconnect()]);
  }
}
