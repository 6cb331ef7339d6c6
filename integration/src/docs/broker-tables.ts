import { type Mechanism, type Plan, plan } from '@redeliver/core';
import { formatMs } from '@redeliver/core/internal';
import { kafka } from '@redeliver/kafka';
import { pulsar } from '@redeliver/pulsar';
import { rabbitmq } from '@redeliver/rabbitmq';
import { rocketmq } from '@redeliver/rocketmq';
import { sqs } from '@redeliver/sqs';

/** `plan` makes no connection, so nothing need be at these addresses. */
const BROKERS = {
  SQS: sqs('sqs://test:test@us-east-1?endpoint=http://localhost:9324'),
  RabbitMQ: rabbitmq('amqp://localhost'),
  Kafka: kafka('kafka://localhost:9092'),
  RocketMQ: rocketmq('rocketmq://localhost:8081?namesrv=localhost:9876'),
  Pulsar: pulsar('pulsar://localhost:6650?admin=http://localhost:8080'),
};

type Cells = Record<string, (plan: Plan) => string>;

const mechanism = ({ support, how }: Mechanism): string => `**${support}**: ${how}`;
const bounded = (value: number, format: (value: number) => string): string =>
  Number.isFinite(value) ? format(value) : 'unlimited';
const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toFixed(2))} MiB`;

const FULL: Cells = {
  Retry: ({ retry }) => mechanism(retry),
  Backoff: ({ backoff }) => mechanism(backoff),
  'Dead letters': ({ deadLetters }) => mechanism(deadLetters),
  'Order, on request': ({ ordering }) => mechanism(ordering),
  'With order, a waiting retry blocks': ({ ordering }) => ordering.blocks,
  'Poison messages': ({ crashIsolation }) => mechanism(crashIsolation),
  'Lateness of a retry': ({ latenessMs }) => formatMs(latenessMs),
  'Longest wait': ({ limits }) => formatMs(limits.waitMs),
  'Longest hold': ({ limits }) => formatMs(limits.holdMs),
  'Dead letters are kept': ({ limits }) =>
    Number.isFinite(limits.retentionMs) ? formatMs(limits.retentionMs) : 'until removed',
  'Largest message': ({ limits }) => bounded(limits.messageBytes, mebibytes),
  'Native headers': ({ limits }) => bounded(limits.headers, String),
};

const COMPACT: Cells = {
  'A retry is': ({ retry }) => retry.how,
  Retry: ({ retry }) => retry.support,
  Backoff: ({ backoff }) => backoff.support,
  'Dead letters': ({ deadLetters }) => deadLetters.support,
  'Late, at p99': ({ latenessMs }) => formatMs(latenessMs),
};

/** For each broker, a link to its page and then its cells. */
function describeBrokers(folder: string, cells: Cells): string[][] {
  return Object.entries(BROKERS).map(([title, broker]) => {
    const planned = plan(broker, { source: 'orders', group: 'billing' });
    return [`[${title}](${folder}/${broker.name}.md)`, ...Object.values(cells).map((cell) => cell(planned))];
  });
}

function table([head = [], ...rows]: readonly string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replace(/[<|]/g, '\\$&')).join(' | ')} |`;
  return [line(head), `${'|---'.repeat(head.length)}|`, ...rows.map(line)].join('\n');
}

const transpose = (rows: readonly string[][]): string[][] =>
  (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] ?? ''));

/** By page, from the repository's root. */
export const brokerTables: Record<string, string> = {
  'README.md': table([['Broker', ...Object.keys(COMPACT)], ...describeBrokers('docs/brokers', COMPACT)]),
  'docs/brokers.md': table(transpose([['', ...Object.keys(FULL)], ...describeBrokers('brokers', FULL)])),
};

const MARKED = /(?<=<!-- brokers -->\n).*?(?=<!-- \/brokers -->)/s;

export function withTable(page: string, generated: string): string {
  if (!MARKED.test(page)) throw new Error('The page lacks the markers <!-- brokers --> and <!-- /brokers -->.');
  return page.replace(MARKED, () => `\n${generated}\n\n`);
}
