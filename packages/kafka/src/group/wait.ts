import { type Changes, systemClock } from '@redeliver/core/driver';

/** Resolves when `condition` holds, when the time is over, or when `signal` aborts. */
export async function waitFor(
  changes: Changes,
  condition: () => boolean,
  ms: number,
  signal?: AbortSignal,
): Promise<void> {
  let over = false;
  const cancel = systemClock.after(ms, () => {
    over = true;
    changes.notify();
  });
  await changes.until(() => over || condition(), signal);
  cancel();
}
