import type { Outgoing } from '../contract/driver.ts';
import type { Content, WireRules } from '../contract/wire.ts';
import { trimmed } from '../envelope/error-info.ts';
import { pack, packBare } from '../envelope/pack.ts';
import { type Failure, toState } from './failure.ts';

/** The forms of a dead letter, fullest first. Each is for when the one before it does not fit. */
export function* deadLetterForms(content: Content, rules: WireRules, failure: Failure): Generator<Outgoing> {
  yield pack(content, rules, toState(failure));
  if (failure.error) {
    yield pack(content, rules, toState({ ...failure, error: trimmed(failure.error) }));
    yield pack(content, rules, toState({ ...failure, error: undefined }));
  }
  yield packBare(content, rules);
}
