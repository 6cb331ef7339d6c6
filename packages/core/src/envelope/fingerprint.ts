import { createHash } from 'node:crypto';
import type { Content } from '../contract/wire.ts';

/** 32 hex digits that are the same every time a message is read, also where it has no id. */
export function fingerprintOf({ id, key, headers, body }: Content, scope = ''): string {
  const hash = createHash('sha256').update(JSON.stringify([scope, id, key, headers]));
  return hash
    .update(body ?? '')
    .digest('hex')
    .slice(0, 32);
}
