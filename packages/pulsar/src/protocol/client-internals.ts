// All that we rely on in pulsar-client beyond its documented interface. integration/test/pulsar/client-internals.test.ts
// checks each point against the installed client, and has to pass before a version is added here.

import { RedeliverError } from '@redeliver/core/driver';
import { isError } from '@redeliver/core/internal';
import type Pulsar from 'pulsar-client';
import type { Position } from './position.ts';
import { messageId } from './protobuf.ts';

const TESTED_VERSIONS = ['1.17.0'];

export function checkVersion(version: string): void {
  if (TESTED_VERSIONS.includes(version)) return;
  const message = `pulsar-client ${version} is installed, but Redeliver relies on details of that client and is tested only with ${TESTED_VERSIONS.join(' and ')}. Run "npm install --save-exact pulsar-client@${TESTED_VERSIONS.at(-1)}".`;
  throw new RedeliverError('UNSUPPORTED', message);
}

/** Loads the client and its native binary. */
export async function loadClient(): Promise<typeof Pulsar> {
  const unloadable = (cause: unknown): never => {
    const message =
      'The pulsar-client package, or its native binary, could not be loaded. Install pulsar-client, and let its ' +
      'install script run: "npm rebuild pulsar-client", or "pnpm approve-builds".';
    throw new RedeliverError('UNSUPPORTED', message, { cause });
  };
  const manifest = await import('pulsar-client/package.json', { with: { type: 'json' } }).catch(unloadable);
  checkVersion(manifest.default.version);
  return (await import('pulsar-client').catch(unloadable)).default;
}

const firstClient: Pulsar.Client[] = [];

/** The process-wide logger keeps a pointer into the first client, which must therefore never be garbage-collected. */
export function retainIfFirst(client: Pulsar.Client): void {
  if (firstClient.length === 0) firstClient.push(client);
}

/** The client's errors have no code, but end in the name of a result: `Failed to send message: MessageTooBig`. */
export function resultName(error: unknown): string {
  return (isError(error) && /^Failed to .*: (?:Result)?(\w+)$/.exec(error.message)?.[1]) || '';
}

/** Reads an id as the client prints it: `(ledger,entry,partition,index)`, after the first chunk's if it has chunks. */
export function parsePosition(printed: string): Position | undefined {
  const parts = /\((\d+),(\d+),(-?\d+),(-?\d+)\)$/.exec(printed);
  if (!parts) return undefined;
  return {
    ledger: Number(parts[1]),
    entry: Number(parts[2]),
    partition: Number(parts[3]),
    index: Number(parts[4]),
    chunked: parts.index > 0,
  };
}

/** How many messages share this one's entry. Only the id's serialised form shows that. */
export function batchSizeOf(id: Pulsar.MessageId): number {
  return messageId.decode(id.serialize()).batchSize || 1;
}

/** An id that acknowledges the whole batch that this message is in. It works only on a topic without partitions. */
export function batchIdOf(id: Pulsar.MessageId): Pulsar.MessageId {
  const { ledger, entry } = messageId.decode(id.serialize());
  return (id.constructor as typeof Pulsar.MessageId).deserialize(messageId.encode({ ledger, entry }));
}

export type Properties = Record<string, string | undefined>;

/** The client returns properties as the named fields of an Array, so it throws if `length` is one and is no number. */
export function readProperties(message: Pulsar.Message): Properties | undefined {
  try {
    return message.getProperties();
  } catch {
    return undefined;
  }
}

/** A property named `length` that is a number becomes the Array's length. So does one that is named by a number. */
export function lengthProperty(properties: Properties): string | undefined {
  const length = Array.isArray(properties) ? properties.length : 0;
  return length > 0 && !(length - 1 in properties) ? String(length) : undefined;
}

/** The client hashes a key's bytes as C's `char`, which has no sign on ARM Linux. */
const Chars = process.platform === 'linux' && process.arch === 'arm64' ? Uint8Array : Int8Array;

/** The partition that the client's `JavaStringHash` gives a key, which for ASCII is also the Java client's. */
export function partitionOfKey(key: string, partitions: number): number {
  let hash = 0;
  for (const char of new Chars(Buffer.from(key))) hash = (Math.imul(hash, 31) + char) | 0;
  return (hash & 0x7fffffff) % partitions;
}
