import { sleep, systemClock } from '@redeliver/core/driver';

/** A broker stores its cursor once a second, so this is about what one that is killed can forget of a fast consumer. */
const GENERATION_SIZE = 25_000;
/** Short, so that a reset of the cursor that goes unnoticed can still replay what is older. */
const GENERATION_MS = 2000;
/** Time for the broker to redeliver after an outage. */
const AFTER_OUTAGE_MS = 10_000;

/** Names a stored message. The time tells it from one at the same position on a cluster that has replaced this one. */
interface Stored {
  readonly address: string;
  readonly storedAt: number;
}

/** The messages that a consumer has acknowledged in the last one or two generations. It lasts through an outage. */
export class RecentAcks {
  #newer = new Map<string, number>();
  #older = new Map<string, number>();

  get empty(): boolean {
    return this.#newer.size + this.#older.size === 0;
  }

  add({ address, storedAt }: Stored): void {
    if (this.#newer.set(address, storedAt).size >= GENERATION_SIZE) this.#age();
  }

  has(message: Stored): boolean {
    const storedAt = this.#newer.get(message.address) ?? this.#older.get(message.address);
    return storedAt !== undefined && storedAt === message.storedAt;
  }

  clear(): void {
    this.#newer.clear();
    this.#older.clear();
  }

  /** Time counts only while a receiver is open, so that an outage of any length forgets nothing. */
  async ageUntil(signal: AbortSignal): Promise<void> {
    await sleep(systemClock, this.empty ? GENERATION_MS : AFTER_OUTAGE_MS, signal);
    for (; !signal.aborted; await sleep(systemClock, GENERATION_MS, signal)) this.#age();
  }

  #age(): void {
    this.#older = this.#newer;
    this.#newer = new Map();
  }
}

/**
 * Recognises a message that arrives again while we hold it, or after we have acknowledged it. The client sends acks late and
 * unconfirmed, so a broken connection loses some, and a killed broker forgets more. A busy broker also sometimes dispatches
 * the same redeliveries twice.
 */
export class Duplicates {
  /** How many messages were new. */
  arrived = 0;
  readonly #held = new Set<string>();
  readonly #acknowledged: RecentAcks;

  constructor(acknowledged: RecentAcks) {
    this.#acknowledged = acknowledged;
  }

  get held(): number {
    return this.#held.size;
  }

  /** A `new` one is held from now on. */
  admit(message: Stored): 'new' | 'held' | 'acknowledged' {
    if (this.#held.has(message.address)) return 'held';
    if (this.#acknowledged.has(message)) return 'acknowledged';
    this.#held.add(message.address);
    this.arrived++;
    return 'new';
  }

  /** After a nack: the next delivery is a retry, not a duplicate. */
  release({ address }: Stored): void {
    this.#held.delete(address);
  }

  acknowledge(message: Stored): void {
    this.#held.delete(message.address);
    this.#acknowledged.add(message);
  }
}
