import { randomUUID } from 'node:crypto';

/** Each broker's harness is in the folder of its name. */
export const harnessFor = async (name, url) => (await import(`./${name}/harness.ts`)).harness(url);

export const uniqueName = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;
