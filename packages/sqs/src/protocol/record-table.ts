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
  readonly entries: ReadonlyMap<string, Entry>;
}

export const EMPTY_TABLE: Table = { revision: 0, entries: new Map() };

export function writeTable({ revision, entries }: Table): string {
  return `${TABLE_GROUP} 1 ${revision} ${gzipSync(JSON.stringify([...entries])).toString('base64')}`;
}

/** The latest of `tables`, with the records of `legacy`, whose bodies are `<key> <text>`. */
export function readTable(tables: readonly Message[], legacy: readonly Message[]): Table {
  const latest = tables.map(parse).reduce((a, b) => (b.revision >= a.revision ? b : a), EMPTY_TABLE);
  const entries = new Map(latest.entries);
  for (const { Body = '' } of legacy) {
    const [, key, text] = /^(\S+) (.+)$/.exec(Body) ?? [];
    if (!key || !text) continue;
    entries.set(key, { at: Date.now(), texts: [...new Set(entries.get(key)?.texts).add(text)] });
  }
  return { revision: latest.revision, entries };
}

/** The next revision. */
export function withTexts(table: Table, key: string, texts: readonly string[]): Table {
  const at = Date.now();
  const entries = new Map([...table.entries].filter(([name, entry]) => name !== key && entry.at > at - KEEP_MS));
  if (texts.length > 0) entries.set(key, { at, texts });
  return { revision: table.revision + 1, entries };
}

/** A damaged table counts as empty. That costs a crash or an attempt, where an error would last until it expired. */
function parse({ Body = '' }: Message): Table {
  const [, revision, data = ''] = BODY.exec(Body) ?? [];
  try {
    const json = gunzipSync(Buffer.from(data, 'base64'), { maxOutputLength: MOST_JSON_BYTES }).toString();
    const entries = new Map<string, Entry>(JSON.parse(json));
    const whole = [...entries.values()].every(({ texts }) => texts.every((text) => typeof text === 'string'));
    return whole ? { revision: Number(revision), entries } : EMPTY_TABLE;
  } catch {
    return EMPTY_TABLE;
  }
}
