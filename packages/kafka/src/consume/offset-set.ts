/** Added to a deleted offset, which keeps the array sorted. */
const DELETED = 0.5;
const SLACK = 1024;

/** A set of offsets that are added in ascending order. Most are deleted in that order too, which is faster than in a `Set`. */
export class OffsetSet {
  size: number;
  #slots: number[];
  /** The index of the first offset that is not deleted. */
  #head = 0;

  constructor(ascending: readonly number[]) {
    this.#slots = [...ascending];
    this.size = ascending.length;
  }

  get first(): number | undefined {
    return this.size > 0 ? this.#slots[this.#head] : undefined;
  }

  add(offset: number): void {
    this.#slots.push(offset);
    this.size++;
  }

  has(offset: number): boolean {
    return this.#indexOf(offset) >= 0;
  }

  delete(offset: number): void {
    const slots = this.#slots;
    const index = this.#indexOf(offset);
    if (index < 0) return;
    slots[index] = offset + DELETED;
    this.size--;
    while (this.#head < slots.length && !Number.isInteger(slots[this.#head])) this.#head++;
    if (slots.length < 2 * this.size + SLACK) return;
    this.#slots = this.values();
    this.#head = 0;
  }

  values(): number[] {
    return this.#slots.slice(this.#head).filter(Number.isInteger);
  }

  #indexOf(offset: number): number {
    if (this.first === offset) return this.#head;
    for (let low = this.#head, high = this.#slots.length; low < high; ) {
      const middle = (low + high) >>> 1;
      const found = this.#slots[middle] as number;
      if (found === offset) return middle;
      if (found < offset) low = middle + 1;
      else high = middle;
    }
    return -1;
  }
}
