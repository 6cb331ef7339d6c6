// Each feature alone, on a small and on a large input, to find what grows faster than its work or waits for no reason.
import { connect } from './contender.ts';
import { consuming } from './features/consuming.ts';
import { onDeadLetters, onRetries } from './features/operating.ts';
import type { Survey } from './features/survey.ts';
import { figure } from './report.ts';
import { cpuUsSince } from './workloads.ts';

const SMALL = 100;
const LARGE: Record<string, number> = {
  memory: 50_000,
  sqs: 1000,
  rabbitmq: 3000,
  kafka: 10_000,
  rocketmq: 1000,
  pulsar: 3000,
};

/** Each cell has the milliseconds for the large input, after those for the small one if it has two. */
export async function features(name: string, url: string, scale: number): Promise<Map<string, string>> {
  const sizes = [SMALL, Math.ceil((LARGE[name] as number) * scale)];
  const rows = new Map([['Messages', sizes.map((size) => figure(size))]]);
  const closing: Promise<void>[] = [];
  for (const count of sizes) {
    const time: Survey['time'] = async (label, task) => {
      const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
      const result = await task();
      const ms = figure(performance.now() - startedAt);
      rows.set(`${label}, ms`, [...(rows.get(`${label}, ms`) ?? []), ms]);
      console.error(`${name}, ${count}: ${label}: ${ms} ms, ${figure(cpuUsSince(cpuBefore) / 1000)} ms of CPU`);
      return result;
    };
    // A small backlog would time only a consumer's start.
    for (const part of [...(count === SMALL ? [] : [consuming]), onDeadLetters, onRetries]) {
      const broker = await connect(name, url);
      // A close can wait seconds for a poll to end, so the next part starts meanwhile.
      await part({ broker, url, count, time }).finally(() => closing.push(broker.close()));
    }
  }
  await Promise.all(closing);
  return new Map([...rows].map(([label, figures]) => [label, figures.join(' / ')]));
}
