// A scenario's message is known by its name: the start of its body, up to a space. Its key is the name up to a hyphen.

const LONGEST_NAME = 40;

export function nameOf(body: Uint8Array | null): string {
  return Buffer.from(body?.subarray(0, LONGEST_NAME) ?? [])
    .toString()
    .split(' ', 1)
    .join();
}

export function keyOf(name: string): string {
  return name.split('-', 1).join();
}

/** `a-000`, `a-001` and so on, which sort in the order of their numbers. */
export function numbered(key: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${key}-${String(index).padStart(3, '0')}`);
}

/** The same expectation for each of these messages. */
export function each<T>(names: readonly string[], value: T): Record<string, T> {
  return Object.fromEntries(names.map((name) => [name, value]));
}

/** The attempt numbers from 1. */
export function upTo(attempts: number): number[] {
  return Array.from({ length: attempts }, (_, index) => index + 1);
}
