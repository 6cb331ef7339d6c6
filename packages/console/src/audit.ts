import type { ActionKind, Job, Started } from './jobs.ts';
import type { SubscriptionView } from './view.ts';

/** What `onAction` gets: once as an action starts, with the state `running`, and once as it ends. */
export interface ConsoleAction extends Omit<Job, 'kind' | 'waiting'> {
  readonly kind: ActionKind;
  /** What the `user` option returned for the request. */
  readonly user: string | undefined;
  readonly broker: string;
  readonly source: string;
  readonly group: string;
  /** The ids of the first 1,000 selected messages. */
  readonly ids: readonly string[];
}

export type OnAction = (action: ConsoleAction) => unknown;

/** The subscription that an action is on, who asked for it, and where to report it. */
export interface ActionContext {
  readonly view: SubscriptionView;
  readonly user: string | undefined;
  readonly onAction: OnAction | undefined;
}

const MAX_IDS = 1000;

/** The start is reported as well as the end, so that an action is on record even if the process is killed. */
export function audit(
  { view, user, onAction }: ActionContext,
  { job, ended }: Started,
  messages: readonly { readonly id: string }[],
): void {
  const { broker, source, group } = view.plan;
  const ids = messages.slice(0, MAX_IDS).map(({ id }) => id);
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
