import { useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { SelectionCount, SubscriptionInfo } from '../api.ts';
import type { Choice, Redrive } from '../requests.ts';
import { Dialog, ErrorNotice } from './components.tsx';
import { brokerTitle, counted } from './format.ts';
import { call, refresh, request, ServerError } from './server.ts';

export interface PendingAction {
  readonly action: 'redrive' | 'purge' | 'export';
  readonly choice: Choice;
  /** Which letters those are, in words. */
  readonly which: string;
}

/** The dialog's fields, as typed. They are kept when it closes, so that a redrive can reuse those of its dry run. */
export type Settings = Readonly<Partial<Record<keyof typeof FIELDS, string>>>;

const TITLES = { redrive: 'Redrive', purge: 'Purge', export: 'Export' };
const EFFECTS = {
  redrive: 'They go back to this group alone, and start again at attempt 1.',
  purge: 'They are deleted from the broker. This cannot be undone.',
  export: 'They are saved as JSON Lines, which "redeliver dlq import" reads, and stay in the queue.',
};
const FIELDS = {
  rate: { label: 'Rate', min: 0.1, step: 'any', placeholder: 'No limit', help: 'The most letters a second.' },
  canary: { label: 'Canary', min: 1, step: 1, placeholder: 'None', help: 'These go first, and must succeed.' },
  wait: { label: 'Wait', min: 1, step: 'any', placeholder: '30', help: 'Seconds to wait for the canaries.' },
};

/** Saves the download, as `.partial` if lines are missing. It counts them itself, so it needs no further request that could fail. */
async function save({ source, group }: SubscriptionInfo, response: Response, count: number): Promise<void> {
  const file = await response.blob().catch(() => {
    throw new ServerError({ code: 'OFFLINE', message: 'The download broke off, so no file was saved.' });
  });
  let lines = 0;
  const countLines = (chunk: Uint8Array): void => {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  };
  await file.stream().pipeTo(new WritableStream({ write: countLines }));
  if (lines === 0)
    throw new ServerError({ code: 'GONE', message: 'The broker gave none of these letters, so no file was saved.' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), {
    href,
    download: `${source}-${group}.jsonl${lines === count ? '' : '.partial'}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

interface ConfirmProps extends PendingAction {
  info: SubscriptionInfo;
  settings: Settings;
  onSettings: (settings: Settings) => void;
  onStart: () => void;
  onClose: () => void;
}

export function Confirm({ action, choice, which, info, settings, onSettings, onStart, onClose }: ConfirmProps) {
  const subscription = info.id;
  const { data: { count, unowned = 0 } = {}, error } = useQuery({
    queryKey: ['count', subscription, choice],
    queryFn: () => call<Partial<SelectionCount>>('count', { subscription }, choice),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  // Closing the dialog ends a download.
  const [closing] = useState(() => new AbortController());
  useEffect(() => () => closing.abort(), [closing]);
  const start = useMutation({
    async mutationFn(body: Redrive) {
      const response = await request(action, { subscription }, body, action === 'export' ? closing.signal : undefined);
      if (action === 'export') await save(info, response, body.count);
      else if (!body.dryRun) onStart();
      onClose();
    },
    onSettled: refresh,
  });
  const submit = (form: FormData): void => {
    const number = (name: keyof Settings, unit = 1): number | undefined => Number(form.get(name)) * unit || undefined;
    const flag = (name: string): true | undefined => form.has(name) || undefined;
    const pace = { rate: number('rate'), canary: number('canary'), canaryWaitMs: number('wait', 1000) };
    start.mutate({
      ...choice,
      count: count ?? 0,
      ...pace,
      dryRun: flag('dryRun'),
      includeUnowned: flag('includeUnowned'),
    });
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
          <b>{which}</b>, from <b>{`${info.source} / ${info.group}`}</b> on {brokerTitle(info.broker)}.{' '}
          {EFFECTS[action]}
        </p>
        {action === 'redrive' && (
          <div className="fields">
            {Object.entries(FIELDS).map(([name, { label, help, ...field }]) => (
              <label key={name}>
                {label}
                <input
                  {...field}
                  name={name}
                  type="number"
                  value={settings[name as keyof Settings] ?? ''}
                  onChange={({ target }) => onSettings({ ...settings, [name]: target.value })}
                />
                <small>{help}</small>
              </label>
            ))}
          </div>
        )}
        {action !== 'export' && unowned > 0 && (
          <label>
            <input type="checkbox" name="includeUnowned" /> Take the {counted(unowned)} of unknown owner even if other
            subscriptions share this queue
          </label>
        )}
        <ErrorNotice error={error ?? start.error} />
        <footer className="choices">
          <button type="submit" className={action === 'purge' ? 'danger' : 'primary'} disabled={disabled}>
            {action === 'export' && start.isPending ? 'Exporting…' : what}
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
