import type { Received } from '../wire.ts';
import type { Admin } from './admin.ts';
import { metadataInBatch } from './entries.ts';
import type { Answer } from './http.ts';

type Properties = Record<string, string>;

/**
 * The client returns properties as the fields of an Array, so it can read none if one is named `length` and is no number.
 * This gets them from the admin API. Messages for which that fails stay as they are. It never rejects.
 */
export async function recoverProperties(
  admin: Admin,
  messages: readonly Received[],
  signal: AbortSignal,
): Promise<void> {
  const entries = new Map<string, Promise<(Properties | undefined)[]>>();
  const recover = async (message: Received): Promise<void> => {
    const { ledger, entry, index } = message.position;
    const what = `ledger/${ledger}/entry/${entry}`;
    const all = entries.get(what) ?? admin.get(message.raw.getTopicName(), what, signal).then(propertiesIn);
    entries.set(what, all);
    const properties = (await all)[Math.max(index, 0)];
    if (properties?.length !== undefined) message.stored = properties;
  };
  await Promise.allSettled(messages.filter(({ stored }) => !stored).map(recover));
}

/** Of each message of an entry, where they are sure to be exact. */
function propertiesIn({ headers, body }: Answer): (Properties | undefined)[] {
  if (headers['x-pulsar-num-batch-message']) return headers['x-pulsar-is-encrypted'] === 'true' ? [] : inBatch(body);
  const json = String(headers['x-pulsar-property']);
  // The broker writes a space for each character that an HTTP header cannot hold.
  return json.includes(' ') ? [] : [JSON.parse(json)];
}

function inBatch(batch: Buffer): Properties[] {
  return metadataInBatch(batch).map(({ properties }) =>
    Object.fromEntries(properties.map(({ key, value }) => [key, value])),
  );
}
