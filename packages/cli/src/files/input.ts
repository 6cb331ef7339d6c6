import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { access, constants, type FileHandle, open, stat, unlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { RedeliverError } from '@redeliver/core';
import { type Line, linesOf, MAX_LINE_BYTES, refuseLine } from './lines.ts';

const CHUNK_BYTES = 2 ** 18;

/** A file, or stdin for `-`. */
async function streamOf(path: string, signal: AbortSignal): Promise<Readable> {
  if (path !== '-') await isRegular(path);
  return addAbortSignal(signal, path === '-' ? process.stdin : createReadStream(path));
}

/** False for a pipe or a device. Throws if the path is missing, unreadable or a directory. */
async function isRegular(path: string): Promise<boolean> {
  const refuse = (why: string): never => {
    throw new RedeliverError('INVALID_FILE', `Cannot read ${path}: ${why}.`);
  };
  const [stats] = await Promise.all([stat(path), access(path, constants.R_OK)]).catch((error) =>
    refuse(error.code === 'ENOENT' ? 'there is no such file' : error.code),
  );
  return stats.isDirectory() ? refuse('it is a directory') : stats.isFile();
}

/** Yields the chunks while copying them to `spool`. The first has at least two bytes, so that a byte order mark is whole. */
async function* copyTo(spool: FileHandle, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of chunks) {
    await writeFile(spool, chunk);
    const whole: Buffer = head ? Buffer.concat([head, chunk]) : chunk;
    head = head && whole.length < 2 ? whole : undefined;
    if (!head) yield whole;
  }
  if (head?.length) yield head;
}

async function* chunksOf(file: FileHandle, signal: AbortSignal): AsyncGenerator<Buffer> {
  for (let position = 0; !signal.aborted; ) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(CHUNK_BYTES), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
  signal.throwIfAborted();
}

/** Opens a temporary file and unlinks it at once, so that even a killed process leaves no messages on disk. */
async function openSpool(): Promise<FileHandle> {
  const path = join(tmpdir(), `redeliver-${randomUUID()}`);
  const spool = await open(path, 'wx+', 0o600);
  await unlink(path);
  return spool;
}

const ARRAY = `This is a JSON array, but each message must be a line of its own. jq -c '.[]' rewrites it so.`;
const PRETTY = 'This is pretty-printed JSON, but each message must be on one line. jq -c . rewrites it so.';
const JQ_ROUNDS = 'A jq before 1.7 rounds numbers of more than 15 digits.';

function parseLine<T>({ number, text }: Line, parse: (text: string) => T, isFirst = false): T {
  try {
    return parse(text);
  } catch (error) {
    const shape = isFirst && text.startsWith('[') ? ARRAY : text === '{' ? PRETTY : undefined;
    return refuseLine(number, shape ? `${shape} ${JQ_ROUNDS}` : (error as Error).message);
  }
}

/**
 * Reads JSON Lines twice: once to refuse a broken line before anything is sent, and again for `use`. A pipe is kept on
 * disk meanwhile, so memory does not grow with the input. Ctrl-C ends the second read without an error.
 */
export async function withJsonLines<T, R>(
  path: string,
  parse: (text: string) => T,
  signal: AbortSignal,
  use: (items: AsyncIterable<T>, count: number) => Promise<R>,
): Promise<R> {
  const regular = path !== '-' && (await isRegular(path));
  const file = regular ? await open(path) : await openSpool();
  async function* again(): AsyncGenerator<T> {
    try {
      for await (const line of linesOf(chunksOf(file, signal))) yield parseLine(line, parse);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
  try {
    let count = 0;
    let arrayAt: number | undefined;
    for await (const line of linesOf(regular ? chunksOf(file, signal) : copyTo(file, await streamOf(path, signal)))) {
      parseLine(line, parse, count === 0);
      arrayAt = count++ === 0 && line.text.startsWith('[') ? line.number : undefined;
    }
    // Alone in its file, an array is more likely a list of messages than one message.
    if (arrayAt) refuseLine(arrayAt, `${ARRAY} ${JQ_ROUNDS} To publish it as one message, use --body-file.`);
    return await use(again(), count);
  } finally {
    await file.close();
  }
}

/** Reads a file, or stdin for `-`, as raw bytes. */
export async function readBody(path: string, signal: AbortSignal): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of await streamOf(path, signal)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_LINE_BYTES) {
      throw new RedeliverError(
        'INVALID_FILE',
        `The body is over ${MAX_LINE_BYTES / 2 ** 20} MiB, the limit for one message.`,
      );
    }
  }
  return Buffer.concat(chunks);
}
