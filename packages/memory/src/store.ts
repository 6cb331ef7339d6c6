import { type Destination, notProvisioned, type Outgoing, type Route } from '@redeliver/core/driver';
import type { VirtualClock } from './clock.ts';
import { type Entry, Group } from './group.ts';

/** The broker's side: what every connection to it shares. */
export class MemoryStore {
  readonly clock: VirtualClock;
  /** Of dead letters. */
  readonly retentionMs: number;
  readonly #sources = new Map<string, Map<string, Group>>();
  #sequence = 0;

  constructor(clock: VirtualClock, retentionMs = Number.POSITIVE_INFINITY) {
    this.retentionMs = retentionMs;
    this.clock = clock;
  }

  find({ source, group }: Pick<Route, 'source' | 'group'>): Group | undefined {
    return this.#sources.get(source)?.get(group);
  }

  get(route: Pick<Route, 'source' | 'group'>): Group {
    const group = this.find(route);
    if (!group) throw notProvisioned(`Group "${route.group}" of "${route.source}"`);
    return group;
  }

  provision(route: Route): void {
    const groups = this.#sources.get(route.source) ?? new Map<string, Group>();
    const group = groups.get(route.group) ?? new Group(this.clock);
    this.#sources.set(route.source, groups.set(route.group, group));
    group.deadLetters ??= new Set();
  }

  deadLettersOf(route: Pick<Route, 'source' | 'group'>): Set<Entry> {
    const { deadLetters } = this.get(route);
    if (!deadLetters) throw notProvisioned(`The dead-letter queue of "${route.group}"`);
    for (const letter of deadLetters) {
      if (this.clock.now() - letter.storedAt < this.retentionMs) break;
      deadLetters.delete(letter);
    }
    return deadLetters;
  }

  store(to: Destination, messages: readonly Outgoing[]): void {
    if (to.kind === 'dead-letters') {
      const letters = this.deadLettersOf(to.route);
      for (const message of messages) letters.add(this.#entry(message));
      return;
    }
    const groups = to.kind === 'source' ? [...(this.#sources.get(to.source)?.values() ?? [])] : [this.get(to.route)];
    if (to.kind === 'source' && groups.length === 0) throw notProvisioned(`Source "${to.source}"`);
    for (const message of messages) {
      const entry = this.#entry(message);
      for (const group of groups) {
        if (to.kind !== 'source') group.park({ entry, count: 0 }, message.waitMs);
        else group.append(entry);
      }
    }
    for (const group of groups) group.changes.notify();
  }

  #entry({ id, body, key, subject, headers, properties, envelope }: Outgoing): Entry {
    const sequence = ++this.#sequence;
    const storedAt = this.clock.now();
    // A copy, so that a publisher may reuse its buffer as it could with a real broker.
    const bytes = body && Buffer.from(body);
    return { id: id ?? `m-${sequence}`, body: bytes, key, subject, headers, properties, envelope, sequence, storedAt };
  }
}
