/** Well beyond what the client buffers, so a repeat is recognised however soon its original was settled. */
const REMEMBERED = 2000;

/**
 * Recognises a message that arrives again while we have it, or have just acknowledged it. A busy broker sometimes
 * dispatches the same redeliveries twice, and the client may reconnect unnoticed. Running both would add attempts.
 */
export class Duplicates {
  /** How many were new. */
  arrived = 0;
  readonly #held = new Set<string>();
  #acknowledged = new Set<string>();
  #older = new Set<string>();

  get held(): number {
    return this.#held.size;
  }

  /** A `new` one is held from now on. */
  admit(address: string): 'new' | 'held' | 'acknowledged' {
    if (this.#held.has(address)) return 'held';
    if (this.#acknowledged.has(address) || this.#older.has(address)) return 'acknowledged';
    this.#held.add(address);
    this.arrived++;
    return 'new';
  }

  /** It is meant to come back. */
  release(address: string): void {
    this.#held.delete(address);
  }

  acknowledge(address: string): void {
    this.#held.delete(address);
    if (this.#acknowledged.add(address).size < REMEMBERED) return;
    this.#older = this.#acknowledged;
    this.#acknowledged = new Set();
  }
}
