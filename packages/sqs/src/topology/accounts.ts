import { hasCode } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { unlessMissingOrDenied } from '../errors.ts';
import { SqsQueue } from '../protocol/queue.ts';
import { accountOf, GROUP_TAG, isUrl, nameOf } from './names.ts';

/** Whether `source` is the URL of a queue in another account than the caller's. */
export async function isInOtherAccount(connection: Connection, source: string, signal: AbortSignal): Promise<boolean> {
  if (!isUrl(source)) return false;
  const own = await new SqsQueue(connection, nameOf(source)).url(signal).catch(unlessMissingOrDenied);
  return own === undefined || accountOf(own) !== accountOf(source);
}

/** The URL of a source's dead-letter or records queue, in the source's account. SQS would look a name up in the caller's. */
export async function siblingUrl(
  connection: Connection,
  source: string,
  { name, adopted }: { readonly name: string; readonly adopted: boolean },
  signal: AbortSignal,
): Promise<string> {
  const sibling = new URL(name, source).href;
  try {
    await new SqsQueue(connection, sibling).attributes(signal);
    return sibling;
  } catch (thrown) {
    unlessMissingOrDenied(thrown);
    const own = await inOwnAccount(connection, nameOf(source), name, adopted, signal);
    if (own) return own;
    if (hasCode(thrown, 'ACCESS_DENIED')) return sibling;
    throw thrown;
  }
}

/** Release 0.1.0 kept these queues in the caller's account, and they stay in use until the source's account has its own. */
async function inOwnAccount(
  connection: Connection,
  source: string,
  name: string,
  adopted: boolean,
  signal: AbortSignal,
): Promise<string | undefined> {
  const queue = new SqsQueue(connection, name);
  const url = await queue.url(signal).catch(unlessMissingOrDenied);
  if (!url || adopted) return url;
  // If the caller has a queue with the source's name too, this one belongs to that.
  if (await new SqsQueue(connection, source).url(signal).catch(unlessMissingOrDenied)) return undefined;
  return (await queue.tags(signal).catch(unlessMissingOrDenied))?.[GROUP_TAG] === undefined ? undefined : url;
}
