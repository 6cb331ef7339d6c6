import type { Destination, Outgoing } from '../contract/driver.ts';
import type { Result } from '../contract/result.ts';
import type { WireRules } from '../contract/wire.ts';
import { pack, packBare } from '../envelope/pack.ts';
import { sendPatiently } from '../send.ts';
import type { Binding } from '../topology/plan.ts';
import { deadLetterForms } from './copies.ts';
import type { DeadLetter } from './letter.ts';

/** `formsOf` gives an item's encodings, largest first. Each item is sent in the first that the broker does not refuse. */
export async function sendFirstThatFits<T>(
  { runtime, route }: Binding,
  kind: 'inbox' | 'dead-letters',
  items: readonly T[],
  formsOf: (item: T, rules: WireRules) => Iterator<Outgoing>,
): Promise<Result[]> {
  const to: Destination = { kind, route };
  const rules = runtime.driver.rules(to);
  const results = new Array<Result>(items.length);
  const forms = items.map((item) => formsOf(item, rules));
  for (let pending = [...forms.keys()]; pending.length > 0; ) {
    const round: Outgoing[] = [];
    pending = pending.filter((index) => {
      const form = (forms[index] as Iterator<Outgoing>).next();
      return !form.done && round.push(form.value);
    });
    const tried = await sendPatiently(runtime, to, round);
    pending = pending.filter((index, at) => {
      results[index] = tried[at] as Result;
      return tried[at]?.status === 'refused';
    });
  }
  return results;
}

/** Gives letters to their group alone, with their attempts reset. `canaryOf` marks them as canaries. */
export async function sendToInbox(
  binding: Binding,
  letters: readonly DeadLetter[],
  canaryOf?: (letter: DeadLetter) => string,
): Promise<Result[]> {
  const { source, group } = binding.route;
  const since = binding.runtime.clock.now();
  const results = await sendFirstThatFits(binding, 'inbox', letters, function* (letter, rules) {
    const redrives = letter.failure.redrives + 1;
    yield pack(letter.content, rules, { source, group, attempts: 0, since, redrives, canary: canaryOf?.(letter) });
    yield packBare(letter.content, rules);
  });
  return reportMoves(binding, 'redrive', letters, results);
}

/** Tells telemetry of each letter that the broker has confirmed, and returns `results`. */
export function reportMoves(
  { runtime, route }: Binding,
  kind: 'redrive' | 'dead-letter',
  letters: readonly DeadLetter[],
  results: Result[],
): Result[] {
  for (const [index, { content, failure }] of letters.entries()) {
    if (results[index]?.status === 'done') runtime.observer?.moved(route, content, { kind, failure });
  }
  return results;
}

/** Stores letters as this subscription's, with their failures. */
export function sendToDeadLetters(binding: Binding, letters: readonly DeadLetter[]): Promise<Result[]> {
  const { source, group } = binding.route;
  return sendFirstThatFits(binding, 'dead-letters', letters, ({ content, failure }, rules) =>
    deadLetterForms(content, rules, { ...failure, source, group }),
  );
}
