import type { BareBroker, BareRocketMq } from './bare.ts';

const TIMERS = 'rmq_sys_wheel_timer';
/** The broker takes this long to make a message visible again. */
const REVIVE_MS = 6000;

/**
 * Counts the messages that the broker hides from a group, from the log of its timer: a checkpoint for each receive and each
 * change of invisibility, less the acks, and the delayed messages. It sees what happens from now on.
 */
export async function watchHidden({ brokers }: BareRocketMq) {
  const counters = await Promise.all(brokers.map(watchBroker));
  return async (group: string, topics: string[]) =>
    (await Promise.all(counters.map((count) => count(group, topics)))).reduce((total, each) => total + each);
}

async function watchBroker(bare: BareBroker) {
  const hidden = new Map<string, { group?: string; topic: string; until: number }>();
  let offset = await bare.end(TIMERS);
  let reading = Promise.resolve();

  async function readOn() {
    for await (const { records, next } of bare.pages(TIMERS, offset)) {
      for (const [index, { body, properties }] of records.entries()) {
        const { REAL_TOPIC: topic = '', TAGS: kind, TIMER_DELIVER_MS: due } = properties;
        if (!topic.startsWith('rmq_sys_REVIVE')) {
          hidden.set(`${offset + index}`, { topic, until: Number(due) + 1000 });
          continue;
        }
        const { c, t, q, pt, it, so, d, ao, aol } = JSON.parse(body.toString());
        const name = (at: number) => `${c} ${t} ${q} ${pt} ${at}`;
        if (kind !== 'ck') for (const acked of aol ?? [ao]) hidden.delete(name(acked));
        else for (const step of d) hidden.set(name(so + step), { group: c, topic: t, until: pt + it + REVIVE_MS });
      }
      offset = next;
    }
  }

  return async (group: string, topics: string[]) => {
    reading = reading.then(readOn, readOn);
    await reading;
    const all = topics.flatMap((topic) => [topic, `%RETRY%${group}_${topic}`]);
    const now = Date.now();
    return [...hidden.values()].filter(
      (each) => each.until > now && (each.group ?? group) === group && all.includes(each.topic),
    ).length;
  };
}
