// What `npm run docs` starts.
import { readFile, writeFile } from 'node:fs/promises';
import { brokerTables, withTable } from './broker-tables.ts';

for (const [page, table] of Object.entries(brokerTables)) {
  const file = new URL(`../../../${page}`, import.meta.url);
  await writeFile(file, withTable(await readFile(file, 'utf8'), table));
}
