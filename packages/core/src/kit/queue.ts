/** First in, first out, in constant time: an array's `shift` is linear once the array is large. */
export class Queue<T> {
  #items: (T | undefined)[] = [];
  #head = 0;

  get size(): number {
    return this.#items.length - this.#head;
  }

  push(item: T): void {
    this.#items.push(item);
  }

  peek(): T | undefined {
    return this.#items[this.#head];
  }

  shift(): T | undefined {
    if (this.size === 0) return undefined;
    const item = this.#items[this.#head];
    this.#items[this.#head] = undefined;
    this.#advance(1);
    return item;
  }

  /** Removes up to `max` from the front. */
  take(max: number): T[] {
    const taken = this.#items.slice(this.#head, this.#head + max) as T[];
    this.#items.fill(undefined, this.#head, this.#head + taken.length);
    this.#advance(taken.length);
    return taken;
  }

  /** Removes the matching items, wherever they are. */
  extract(which: (item: T) => boolean): T[] {
    const extracted: T[] = [];
    for (const item of this.take(this.size)) (which(item) ? extracted : this.#items).push(item);
    return extracted;
  }

  #advance(by: number): void {
    this.#head += by;
    if (this.size > 0 && (this.#head < 1024 || this.#head < this.size)) return;
    this.#items = this.#items.slice(this.#head);
    this.#head = 0;
  }
}
