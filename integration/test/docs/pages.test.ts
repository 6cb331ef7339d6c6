import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Slugger from 'github-slugger';
import { expect, it } from 'vitest';
import { brokerTables, withTable } from '../../src/docs/broker-tables.ts';
import { pages, read, root, tokensOf } from './manual.ts';

function anchorsOf(page: string): string[] {
  const slugger = new Slugger();
  return tokensOf(page, 'heading').map(({ text }) => slugger.slug(text));
}

it.for(pages)('has no broken link in %s', (page) => {
  const relative = tokensOf(page, 'link', 'image').flatMap(({ href }) => (URL.canParse(href) ? [] : [href]));
  const broken = relative.filter((href) => {
    const [path, anchor] = href.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

it.for(Object.entries(brokerTables))('has the brokers in %s as plan() has them', ([page, table]) => {
  expect(read(page), 'Run "npm run docs".').toBe(withTable(read(page), table));
});

it('lists exactly the error codes that there are', () => {
  const codesIn = (text: string) => text.match(/[A-Z][A-Z_]{2,}/g)?.sort();
  const [union = ''] = /type ErrorCode =[^;]+/.exec(read('packages/core/src/errors.ts')) ?? [];
  const firstCells = tokensOf('docs/errors.md', 'table').flatMap(({ rows }) => rows.map(([cell]) => cell?.text));
  expect(codesIn(union)).toContain('CLOSED');
  expect(codesIn(firstCells.join())).toEqual(codesIn(union));
});

it('installs no package of ours by a bare name, which a registry could give to anyone', () => {
  const bare =
    /(?:npm (?:i|install)|(?:pnpm|yarn) add)\b[^\n`]* (?:@redeliver\/\w+|redeliver)(?=[\s`]|@(?!file:|git\+))/;
  expect(pages.filter((page) => bare.test(read(page)))).toEqual([]);
});

it('spells each import as the package that the README installs does', () => {
  const manual = pages.filter((page) => page === 'README.md' || page.startsWith('docs/'));
  const snippets = manual.flatMap((page) => tokensOf(page, 'code').map(({ text }) => ({ page, text })));
  expect(snippets.filter(({ text }) => text.includes("from '@redeliver/")).map(({ page }) => page)).toEqual([]);
});
