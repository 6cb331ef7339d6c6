import type { Policy, Schedule } from './define.ts';
import { type Kind, kindOf } from './errors.ts';
import { branchesOf } from './thrown.ts';
import { isOutage } from './transient.ts';

/** What a policy makes of an error, before attempts and time are counted. */
export type Classification =
  /** `declared` holds the `RetryableError` of each branch of the error, or `undefined` for one that has none. */
  | { readonly action: 'retry'; readonly schedule: Schedule; readonly declared: readonly unknown[] }
  | { readonly action: 'dead-letter'; readonly reason: 'non-retryable' | 'unclassified' | 'undecodable' }
  | { readonly action: 'discard' };

/**
 * For an `AggregateError`, a non-retryable member wins, then a retryable one, then any other dead letter. It is discarded
 * only if every member is.
 */
export function classify(policy: Policy, error: unknown): Classification {
  const classes = branchesOf(error).map((branch) => classifyBranch(policy, branch));
  if (classes.length === 1) return classes[0] as Classification;
  const letters = classes.filter((each) => each.action === 'dead-letter');
  const retries = classes.filter((each) => each.action === 'retry');
  const retry = retries[0] && { ...retries[0], declared: retries.flatMap(({ declared }) => declared) };
  return letters.find(({ reason }) => reason === 'non-retryable') ?? retry ?? letters[0] ?? { action: 'discard' };
}

function classifyBranch(policy: Policy, branch: unknown[]): Classification {
  // A decoder that could not reach its registry has said nothing about the message, so no rule sees it as undecodable.
  const decoderDown = branch.some((error) => kindOf(error) === 'undecodable') && branch.some(isOutage);
  const chain = decoderDown ? branch.filter((error) => kindOf(error) !== 'undecodable') : branch;
  const kinds = chain.map(kindOf);
  // The outermost `RetryableError` or `NonRetryableError` wins over its causes: a rule that matches only a cause may pick
  // a retry's schedule, but cannot change the action.
  const at = kinds.findIndex((kind) => kind === 'retryable' || kind === 'non-retryable');
  const declared = kinds[at];
  const rule = policy.rules.find(({ action, matches }) => {
    if (action === 'retry') return declared !== 'non-retryable' && chain.some(matches);
    return (declared ? chain.slice(0, at + 1) : chain).some(matches);
  });
  const undecodable = kinds.find((kind) => kind === 'undecodable' || kind === 'malformed');

  const action = rule?.action ?? actionFor(policy, declared ?? (decoderDown ? 'retryable' : undecodable));
  if (action === 'retry') return { action, schedule: rule ?? policy, declared: [chain[at]] };
  if (action === 'discard') return { action };
  if (undecodable && !declared) return { action, reason: 'undecodable' };
  return { action, reason: rule || declared ? 'non-retryable' : 'unclassified' };
}

function actionFor({ otherwise }: Policy, kind: Kind | undefined): Classification['action'] {
  if (kind === undefined) return otherwise;
  return kind === 'retryable' || (kind === 'undecodable' && otherwise === 'retry') ? 'retry' : 'dead-letter';
}
