import { adminCall, type CallOptions } from '../admin-call.ts';
import type { Broker } from '../broker.ts';
import type { Finding } from '../contract/topology.ts';
import { RedeliverError } from '../errors.ts';
import { checkFunction, checkKeys, toSignal } from '../options.ts';
import { type Binding, bind, type Plan } from './plan.ts';
import type { Subscription } from './subscription.ts';

export interface ProvisionOptions extends CallOptions {
  /** Gets each warning that `doctor` would give about the result. By default they are process warnings. */
  readonly onWarning?: ((finding: Finding) => void) | undefined;
}

export async function inspect({ runtime, route }: Binding, signal?: AbortSignal): Promise<Finding[]> {
  const findings = await adminCall(runtime, signal, (limited) => runtime.driver.inspect(route, limited));
  runtime.reached = true;
  return findings.map((finding) => ({
    ...finding,
    problem: runtime.scrub(finding.problem),
    fix: runtime.scrub(finding.fix),
  }));
}

const printed = new Set<string>();
const MAX_PRINTED = 1000;

/** The text to print for a warning. An optional check that the user has not set up has none: only `doctor` lists it. */
export function warningText({ problem, fix, notConfigured }: Finding): string | undefined {
  return notConfigured ? undefined : `${problem} ${fix}`;
}

/** For a warning that nobody listens for. A process prints each once, though it provisions and then consumes. */
export function printWarning(finding: Finding): void {
  const { code, problem } = finding;
  const text = warningText(finding);
  if (text === undefined || printed.has(problem)) return;
  if (printed.size === MAX_PRINTED) printed.clear();
  printed.add(problem);
  process.emitWarning(text, { type: 'RedeliverWarning', code });
}

/** Throws if the live topology could lose a message or cut its attempts short, and else passes on its warnings. */
export async function assertSafe(binding: Binding, signal?: AbortSignal, onWarning = printWarning): Promise<void> {
  const findings = await inspect(binding, signal);
  const errors = findings.filter((finding) => finding.severity === 'error');
  if (!errors[0]) {
    for (const finding of findings) onWarning(finding);
    return;
  }
  const problems = errors.slice(0, 3).map((finding) => finding.problem);
  const more = errors.length > 3 ? [`${errors.length - 3} more problems follow from doctor().`] : [];
  const fixes = new Set(errors.slice(0, 3).map((finding) => finding.fix));
  throw new RedeliverError(errors[0].code, [...problems, ...more, ...fixes].join(' '));
}

/** Creates what the plan needs and is missing, and resolves to the plan once `consume` would accept the result. */
export async function provision(
  broker: Broker,
  subscription: Subscription,
  options: ProvisionOptions = {},
): Promise<Plan> {
  checkKeys('provision()', options, ['signal', 'onWarning']);
  const { onWarning = printWarning } = options;
  checkFunction('onWarning', onWarning);
  const binding = bind(broker, subscription);
  const { runtime, route, plan } = binding;
  await adminCall(runtime, toSignal(options.signal), (signal) => runtime.driver.provision(route, signal));
  await assertSafe(binding, options.signal, onWarning);
  return plan;
}
