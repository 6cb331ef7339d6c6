// Where a subscription's queues are. The name server lists only the brokers that are up, so it cannot tell that one is
// missing. For that, each broker keeps a list of all the subscription's brokers. The list is stored as consumer offsets
// of queues that do not exist, because offsets never expire, and need no topic or permission of their own.
import { hash } from 'node:crypto';
import { notProvisioned, RedeliverError, type Route } from '@redeliver/core/driver';
import { ifDenied } from '../errors.ts';
import { type Admin, type Master, mastersOf, type TopicQueue } from '../protocol/admin.ts';
import { type Topics, topicsOf } from './names.ts';

/** The queue id of a list's first entry. */
const FIRST_ENTRY = 1_000_000;
/** Takes the place of a broker that has been retired. */
const RETIRED = 0;

/** 40 bits of the name's hash, and a last bit that says whether the broker has the notes topic. */
const entryFor = (name: string, hasNotes: boolean): number =>
  2 * Number.parseInt(hash('sha256', name).slice(0, 10), 16) + Number(hasNotes);

interface BrokerList {
  readonly place: TopicQueue;
  readonly entries: readonly number[];
}

export interface Layout {
  /** Each topic's queues on the brokers that are up. */
  readonly queues: { readonly [role in keyof Topics]: readonly TopicQueue[] };
  readonly masters: readonly Master[];
  /** Why there may be more queues than these, in whole sentences. */
  readonly incomplete: string | undefined;
  /**
   * Whether the missing queues may include the notes topic's, without which removed dead letters cannot be told from
   * the rest.
   */
  readonly notesMissing: boolean;
  /** `undefined` if access to them was denied. */
  readonly lists: readonly BrokerList[] | undefined;
}

/** A layout whose queues have been brought up to date for an operation. */
export interface IndexedLayout extends Layout {
  /** Why a listing or a count may miss messages, in whole sentences. */
  readonly partial: string | undefined;
}

async function readList(admin: Admin, place: TopicQueue, group: string, signal: AbortSignal): Promise<BrokerList> {
  for (const entries: number[] = []; ; ) {
    const entry = await admin.committed({ ...place, queueId: FIRST_ENTRY + entries.length }, group, signal);
    if (entry === undefined) return { place, entries };
    entries.push(entry);
  }
}

/** The entries of brokers that are not among `masters`. */
function absent(entries: readonly number[], masters: readonly Master[]): number[] {
  const known = masters.flatMap(({ name }) => [entryFor(name, false), entryFor(name, true)]);
  return [...new Set(entries)].filter((entry) => entry !== RETIRED && !known.includes(entry));
}

type Completeness = Pick<Layout, 'incomplete' | 'notesMissing'>;

function checkLists(route: Route, { queues, masters, lists }: Omit<Layout, keyof Completeness>): Completeness {
  const entries = lists?.flatMap((list) => list.entries) ?? [];
  const down = absent(entries, masters);
  const declare = 'add ?brokers= with the names of all brokers to the URL, and provision once';
  if (down.length > 0) {
    const up = masters.map(({ name }) => `"${name}"`).join(', ');
    const incomplete = `A RocketMQ broker of group "${route.group}" is down: it has more than ${up}. If that one is gone for good, ${declare}.`;
    return { incomplete, notesMissing: down.some((entry) => entry % 2 === 1) };
  }
  // Without a list, an inbox of ours is the only sign that a notes topic was once created.
  if (entries.length === 0 && queues.notes.length === 0 && queues.inbox.length > 0 && !route.names.retry) {
    const incomplete = `Topic "${topicsOf(route).notes}" cannot be found, so its broker may be down. If none is, ${declare}.`;
    return { incomplete, notesMissing: true };
  }
  const denied = `Whether all brokers are up is not known. Allow Get on Topic:${topicsOf(route).inbox}.`;
  return { incomplete: lists ? undefined : denied, notesMissing: false };
}

export async function readLayout(admin: Admin, route: Route, signal: AbortSignal): Promise<Layout> {
  const topics = Object.entries(topicsOf(route));
  const found = new Map([...new Set(topics.map(([, name]) => name))].map((name) => [name, admin.queues(name, signal)]));
  const pairs = await Promise.all(topics.map(async ([role, name]) => [role, await found.get(name)]));
  const queues: Layout['queues'] = Object.fromEntries(pairs);
  const masters = mastersOf(Object.values(queues).flat());
  const declared = admin.declaredBrokers;
  const up = declared || masters.length === 0 ? await admin.masters(signal) : masters;
  if (up.length === 0) {
    throw new RedeliverError('BROKER_UNREACHABLE', 'The RocketMQ name server knows no broker. Start one.');
  }

  const homes = [...queues.inbox, ...queues.source];
  const places = masters.flatMap(({ name }) => homes.find(({ master }) => master.name === name) ?? []);
  const lists = await Promise.all(places.map((place) => readList(admin, place, route.group, signal))).catch(
    ifDenied(undefined),
  );
  const layout = { queues, masters, lists };
  if (!declared) return { ...layout, ...checkLists(route, layout) };
  const down = declared.find((name) => !up.some((master) => master.name === name));
  const incomplete = down && `RocketMQ broker "${down}", which ?brokers= names, is down.`;
  return { ...layout, incomplete, notesMissing: incomplete !== undefined && queues.notes.length === 0 };
}

export const incompleteError = (incomplete: string): RedeliverError =>
  new RedeliverError('BROKER_UNREACHABLE', incomplete);

/** The error for a topic that no broker has. It advises provisioning only if no broker is down. */
export function topicNotFound({ incomplete }: Layout, what: string): RedeliverError {
  return incomplete ? incompleteError(incomplete) : notProvisioned(what);
}

/** Adds the brokers that are up to every list. With `retireOthers`, they are all that is left. */
export async function recordBrokers(
  admin: Admin,
  { group }: Route,
  { queues, masters, lists = [], notesMissing }: Layout,
  signal: AbortSignal,
  retireOthers = false,
): Promise<void> {
  // A list that named no broker for the notes topic would hide that it is missing.
  if (notesMissing) return;
  const withNotes = mastersOf(queues.notes).map(({ name }) => name);
  const listed = lists.flatMap(({ entries }) => entries);
  const down = absent(listed, masters);
  const wanted = [
    ...masters.map(({ name }) => entryFor(name, withNotes.includes(name))),
    ...(retireOthers ? [] : down),
  ];
  const record = async ({ place, entries }: BrokerList): Promise<void> => {
    const kept = entries.map((entry) => (retireOthers && down.includes(entry) ? RETIRED : entry));
    const added = wanted.filter((entry) => !entries.includes(entry)).sort();
    for (const [index, entry] of [...kept, ...added].entries()) {
      if (entry !== entries[index])
        await admin.commit({ ...place, queueId: FIRST_ENTRY + index }, group, entry, signal);
    }
  };
  await Promise.all(lists.map(record));
}
