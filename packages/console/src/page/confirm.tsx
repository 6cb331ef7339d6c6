import { useMutation, useQuery } from '@tanstack/react-query';
import type { Listed } from '../api.ts';
import type { Status } from '../desk.ts';
import type { Choice, Confirmed } from '../requests.ts';
import { Dialog, Failed } from './parts.tsx';
import { call, refresh, request } from './server.ts';
import { brokerTitle, counted } from './words.ts';

export interface Intent {
  readonly action: 'redrive' | 'purge' | 'export';
  readonly choice: Choice;
}

const TITLES = { redrive: 'Redrive', purge: 'Purge', export: 'Export' };
const EFFECTS = {
  redrive: 'They go back to this group alone, with a fresh budget of attempts.',
  purge: 'They are deleted from the broker. This cannot be undone.',
  export: 'They are saved as JSON Lines, which "redeliver dlq import" reads, and stay in the queue.',
};

async function save({ id: subscription, source, group }: Listed, response: Response, count: number): Promise<void> {
  const href = URL.createObjectURL(await response.blob());
  const { action } = await call<Status>('status', { subscription });
  const download = `${source}-${group}.jsonl${action?.done === count ? '' : '.partial'}`;
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

interface ConfirmProps extends Intent {
  listed: Listed;
  onStart: () => void;
  onClose: () => void;
}

export function Confirm({ action, choice, listed, onStart, onClose }: ConfirmProps) {
  const subscription = listed.id;
  const { data: count, error } = useQuery({
    queryKey: ['count', subscription, choice],
    queryFn: () => call<number>('count', { subscription }, choice),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const start = useMutation({
    async mutationFn(body: Confirmed & { dryRun?: boolean }) {
      const response = await request(action, { subscription }, body);
      if (!body.dryRun && action !== 'export') onStart();
      onClose();
      void refresh();
      if (action === 'export') await save(listed, response, body.count).finally(refresh);
    },
  });
  const submit = (form: FormData): void => {
    const numbers = ['rate', 'canary'].filter((name) => form.get(name)).map((name) => [name, Number(form.get(name))]);
    start.mutate({ ...choice, count, ...Object.fromEntries(numbers), dryRun: form.has('dryRun') || undefined });
  };
  const what = `${TITLES[action]} ${count === undefined ? 'letters' : counted(count)}`;
  const disabled = !count || start.isPending;

  return (
    <Dialog title={`${what}?`} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(new FormData(event.currentTarget, (event.nativeEvent as SubmitEvent).submitter));
        }}
      >
        <p>
          From <b>{`${listed.source} / ${listed.group}`}</b> on {brokerTitle(listed.broker)}. {EFFECTS[action]}
        </p>
        {action === 'redrive' && (
          <div className="fields">
            <label>
              Rate
              <input name="rate" type="number" min="0.1" step="any" placeholder="No limit" />
              <small>The most letters a second.</small>
            </label>
            <label>
              Canary
              <input name="canary" type="number" min="1" max={count && count - 1} placeholder="None" />
              <small>Send this many first, and stop if one dies again.</small>
            </label>
          </div>
        )}
        <Failed error={error ?? start.error} />
        <footer className="choices">
          <button type="submit" className={action === 'purge' ? 'danger' : 'primary'} disabled={disabled}>
            {what}
          </button>
          {action === 'redrive' && (
            <button type="submit" name="dryRun" disabled={disabled}>
              Dry run
            </button>
          )}
          <button type="button" className="quiet" onClick={onClose}>
            Cancel
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
