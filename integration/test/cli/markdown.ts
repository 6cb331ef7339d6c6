import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bin, root } from './fixture.ts';

/** A page's code blocks in one language, with a source of the test's own in place of `orders`. */
export async function blocksOf(page: string, language: string, source: string): Promise<string[]> {
  const text = (await readFile(join(root, 'docs', page), 'utf8')).replaceAll(/\borders\b/g, source);
  return [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)].flatMap(([, tag, code]) =>
    tag === language ? [code ?? ''] : [],
  );
}

/** Arguments for `sh` that run a block, and stop at the first command that fails. */
export const asScript = (block: string) => ['-ec', `redeliver() { "${process.execPath}" "${bin}" "$@"; }\n${block}`];
