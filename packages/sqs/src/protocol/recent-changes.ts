import type { Attributes } from './attributes.ts';
import { LAG_MS, RETENTION_LAG_MS } from './limits.ts';

type Name = keyof Attributes;

/** Settings that SQS has accepted, but may not show yet. For that long, an old value is read as the new one. */
export class RecentChanges {
  readonly #changes = new Map<Name, { from: string | undefined; to: string; until: number }>();

  add(before: Attributes, changes: Attributes): void {
    for (const [name, to] of Object.entries(changes) as [Name, string][]) {
      const until = performance.now() + (name === 'MessageRetentionPeriod' ? RETENTION_LAG_MS : LAG_MS);
      this.#changes.set(name, { from: before[name], to, until });
    }
  }

  /** The changes that this reading lacks. */
  missingFrom(shown: Attributes): Attributes {
    const missing: Attributes = {};
    for (const [name, { from, to, until }] of this.#changes) {
      if (shown[name] === from && performance.now() < until) missing[name] = to;
    }
    return missing;
  }
}
