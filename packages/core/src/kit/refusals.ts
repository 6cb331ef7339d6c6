import type { Finding } from '../contract/topology.ts';
import { RedeliverError } from '../errors.ts';
import { missing } from './findings.ts';

/** For a resource that `names` adopts. */
export function missingAdopted(what: string): Finding {
  return missing(what, 'Create it, or leave it out of names: provision never creates what is named there.');
}

/** The error with which a finding stops a call. */
export function refusal({ code, problem, fix }: Finding): RedeliverError {
  return new RedeliverError(code, `${problem} ${fix}`);
}

/** Throws for the first finding that is an error. */
export function refuseErrors(findings: readonly Finding[]): void {
  const found = findings.find(({ severity }) => severity === 'error');
  if (found) throw refusal(found);
}
