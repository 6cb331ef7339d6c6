import { gunzipSync, gzipSync } from 'node:zlib';
import type { Message } from '@aws-sdk/client-sqs';

// A stored format: `redeliver-records 1 <revision> <Base64 of gzipped JSON>`.

export const TABLE_GROUP = 'redeliver-records';
const BODY = /^redeliver-records 1 (\d+) (\S+)$/;
const MOST_JSON_BYTES = 64 * 2 ** 20;
/** Records that nobody removes, as after a kill, are dropped after SQS's default retention. */
const KEEP_MS = 4 * 86_400_000;

interface Entry {
  /** In epoch milliseconds. */
  readonly at: number;
  readonly texts: readonly string[];
}

export interface Table {
  readonly revision: number;
  readonly topics: ReadonlyMap<string, Entry>;
}

export const EMPTY_TABLE: Table = { revision: 0, topics: new Map() };

export function writeTable({ revision, topics }: Table): string {
  return `${TABLE_GROUP} 1 ${revision} ${gzipSync(JSON.stringify([...topics])).toString('base64')}`;
}

/** The latest of `tables`, with the records of `singles`, whose bodies are `<topic> <text>`. */
export function readTable(tables: readonly Message[], singles: readonly Message[]): Table {
  const latest = tables.map(parse).reduce((a, b) => (b.revision >= a.revision ? b : a), EMPTY_TABLE);
  const topics = new Map(latest.topics);
  for (const { Body = '' } of singles) {
    const [, topic, text] = /^(\S+) (.+)$/.exec(Body) ?? [];
    if (!topic || !text) continue;
    topics.set(topic, { at: Date.now(), texts: [...new Set(topics.get(topic)?.texts).add(text)] });
  }
  return { revision: latest.revision, topics };
}

/** The next revision. */
export function withTexts(table: Table, topic: string, texts: readonly string[]): Table {
  const at = Date.now();
  const topics = new Map([...table.topics].filter(([name, entry]) => name !== topic && entry.at > at - KEEP_MS));
  if (texts.length > 0) topics.set(topic, { at, texts });
  return { revision: table.revision + 1, topics };
}

/** A damaged table counts as empty. That costs a crash or an attempt, where an error would last until it expired. */
function parse({ Body = '' }: Message): Table {
  const [, revision, data = ''] = BODY.exec(Body) ?? [];
  try {
    const json = gunzipSync(Buffer.from(data, 'base64'), { maxOutputLength: MOST_JSON_BYTES }).toString();
    const topics = new Map<string, Entry>(JSON.parse(json));
    const whole = [...topics.values()].every(({ texts }) => texts.every((text) => typeof text === 'string'));
    return whole ? { revision: Number(revision), topics } : EMPTY_TABLE;
  } catch {
    return EMPTY_TABLE;
  }
}
