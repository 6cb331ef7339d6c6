import { hasCode, withDeadline } from '@redeliver/core/internal';

/**
 * Asks the first host, and the next as well once that has failed or been silent for `patienceMs`. It resolves to the first
 * answer. Any error but `BROKER_UNREACHABLE` is an answer too. The caller ends the attempts that are still open.
 */
export async function firstAnswer<T>(
  [host, ...others]: readonly string[],
  patienceMs: number,
  ask: (host: string) => Promise<T>,
): Promise<T> {
  const asking = ask(host as string);
  if (others.length === 0) return asking;
  try {
    return await withDeadline(patienceMs, undefined, () => asking);
  } catch (error) {
    if (!hasCode(error, 'BROKER_UNREACHABLE')) throw error;
  }
  const rest = firstAnswer(others, patienceMs, ask);
  const orElse = (other: Promise<T>) => (error: unknown) =>
    hasCode(error, 'BROKER_UNREACHABLE') ? other : Promise.reject(error);
  return Promise.race([asking.catch(orElse(rest)), rest.catch(orElse(asking))]);
}
