/** An item that is in at most one `LinkedQueue` at a time. Only the queue writes these fields. */
export interface Linked<T extends Linked<T>> {
  queue: LinkedQueue<T> | undefined;
  previous: T | undefined;
  next: T | undefined;
}

/** First in, first out, and any item can leave in constant time. It allocates nothing, which a `Set` would. */
export class LinkedQueue<T extends Linked<T>> {
  size = 0;
  first: T | undefined = undefined;
  last: T | undefined = undefined;

  push(item: T): void {
    item.queue = this;
    item.previous = this.last;
    if (this.last) this.last.next = item;
    else this.first = item;
    this.last = item;
    this.size++;
  }

  remove(item: T): void {
    const { previous, next } = item;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    item.queue = undefined;
    item.previous = undefined;
    item.next = undefined;
    this.size--;
  }

  toArray(): T[] {
    const items: T[] = [];
    for (let item = this.first; item; item = item.next) items.push(item);
    return items;
  }
}
