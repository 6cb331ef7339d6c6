import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';

const dayMs = 24 * 60 * 60 * 1000;
const filling = new Map<string, Promise<void>>();

/** Where `cached` keeps what this recipe makes. It exists only once that is complete. */
export function cachePath(name: string, recipe: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify([recipe, process.platform, process.arch]));
  const root = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return join(root, 'redeliver', `${name}-${hash.digest('hex').slice(0, 12)}`);
}

/** Returns the folder made from this recipe, calling `fill` with an empty one if the user's cache has none. */
export async function cached(name: string, recipe: unknown, fill: (dir: string) => Promise<unknown>): Promise<string> {
  const path = cachePath(name, recipe);
  if (!existsSync(path)) {
    if (!filling.has(path))
      filling.set(
        path,
        fillAndLink(path, fill).finally(() => filling.delete(path)),
      );
    await filling.get(path);
  }
  return realpath(path);
}

// Each attempt has its own folder, and the first to finish is published by a link, which is atomic. So there is
// no lock to go stale, and nothing half made is ever seen. A rename would not do: conda writes its path into files.
async function fillAndLink(path: string, fill: (dir: string) => Promise<unknown>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(path);
  const dir = await mkdtemp(`${path}.`);
  try {
    await fill(dir);
    await symlink(dir, path);
  } catch (error) {
    await rm(dir, { recursive: true, force: true });
    if (!existsSync(path)) throw error;
  }
}

/** Removes what killed attempts left behind, and a link whose folder someone has deleted. */
async function removeAbandoned(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(basename(path))) continue;
    const entry = join(dirname(path), name);
    const stats = await lstat(entry).catch(() => undefined);
    const abandoned = entry === path ? !existsSync(path) : stats && Date.now() - stats.mtimeMs > dayMs;
    if (abandoned) await rm(entry, { recursive: true, force: true });
  }
}
