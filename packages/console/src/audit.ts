import type { ActionKind, Job, Started } from './jobs.ts';
import type { SubscriptionView } from './view.ts';

/** What `onAction` hears: once as an action starts, with the state `running`, and once as it ends. */
export interface ConsoleAction extends Omit<Job, 'kind' | 'waiting'> {
  readonly kind: ActionKind;
  /** As the `user` option named them. */
  readonly user: string | undefined;
  readonly broker: string;
  readonly source: string;
  readonly group: string;
  /** Of the first 1,000 messages that were asked for. */
  readonly ids: readonly string[];
}

export type OnAction = (action: ConsoleAction) => unknown;

/** Who asks for an action, and who hears of it. */
export interface Actor {
  readonly view: SubscriptionView;
  readonly user: string | undefined;
  readonly onAction: OnAction | undefined;
}

const MOST_IDS = 1000;

/** Reporting the start too leaves a trace of an action whose process is killed. */
export function audit(
  { view, user, onAction }: Actor,
  { job, ended }: Started,
  messages: readonly { readonly id: string }[],
): void {
  const { broker, source, group } = view.plan;
  const ids = messages.slice(0, MOST_IDS).map(({ id }) => id);
  const report = async (): Promise<void> => {
    const { waiting: _, ...fields } = job;
    try {
      await onAction?.({ ...fields, kind: job.kind as ActionKind, user, broker, source, group, ids });
    } catch (error) {
      process.emitWarning(error instanceof Error ? error : String(error));
    }
  };
  void report();
  void ended.then(report);
}
