import { randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { lstat, rename, rm, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { RedeliverError } from '@redeliver/core';

function refuse(message: string): never {
  throw new RedeliverError('INVALID_FILE', message);
}

async function checkFree(path: string, overwrite: boolean): Promise<void> {
  const existing = await lstat(path).catch(() => undefined);
  if (existing && !existing.isFile()) refuse(`${path} is not a regular file. Name one, or redirect stdout.`);
  if (existing && !overwrite) refuse(`${path} exists. Name another file, or add --force to replace it.`);
}

export interface WriteOptions {
  readonly overwrite: boolean;
  /** Called after the last line. If it returns false, the file keeps its temporary name. */
  isComplete(): boolean;
}

/** Writes a temporary file beside `path`, and renames it once all is on disk. Resolves to the file's final name. */
export async function writeAtomically(
  path: string,
  lines: AsyncIterable<string>,
  options: WriteOptions,
): Promise<string> {
  await checkFree(path, options.overwrite);
  const draft = `${path}.${randomBytes(3).toString('hex')}.partial`;
  // Messages are often personal data, so only the owner may read them.
  await writeFile(draft, '', { flag: 'wx', mode: 0o600 }).catch(({ code }) =>
    refuse(`Cannot create ${path}: ${code === 'ENOENT' ? 'there is no such directory' : code}.`),
  );
  try {
    await pipeline(lines, createWriteStream(draft, { flush: true, highWaterMark: 2 ** 20 }));
    if (!options.isComplete()) return draft;
    await checkFree(path, options.overwrite);
    await rename(draft, path);
    return path;
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
