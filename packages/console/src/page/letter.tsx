import type { CauseInfo } from '@redeliver/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Detail } from '../detail.ts';
import { Body, decode, Editor } from './body.tsx';
import { Dialog, EmptyState, ErrorNotice, Reason, Text } from './components.tsx';
import { errorTitle, number, time, visible } from './format.ts';
import { call, type ServerError } from './server.ts';
import { currentWith, navigate } from './url-state.tsx';

function Fields({ fields }: { fields: readonly (readonly [string, string | undefined])[] }) {
  return (
    <dl className="facts">
      {fields
        .filter(([, value]) => value !== undefined)
        .map(([name, value = '']) => (
          <div key={name}>
            <dt>
              <Text>{name}</Text>
            </dt>
            <dd>
              <Text>{value}</Text>
            </dd>
          </div>
        ))}
    </dl>
  );
}

function Causes({ causes: [cause, ...deeper] }: { causes: readonly CauseInfo[] }) {
  if (!cause) return null;
  return (
    <div className="cause">
      Caused by <b>{errorTitle(cause)}</b>: <Text>{cause.message}</Text>
      <Causes causes={deeper} />
    </div>
  );
}

function Content({ detail }: { detail: Detail }) {
  const { id, key, subject, headers, failure } = detail;
  const { error } = failure;
  return (
    <div className="content">
      <section className="failure" aria-label="Error">
        <h3>
          {errorTitle(error ?? {})} <Reason reason={failure.reason} />
        </h3>
        {error && (
          <p>
            <Text>{error.message}</Text>
          </p>
        )}
        <Causes causes={error?.causes ?? []} />
      </section>
      <Fields
        fields={[
          ['Id', id],
          ['Key', key],
          ['Subject', subject],
          [failure.redrives > 0 ? 'Last redriven' : 'Published', time(failure.publishedAt, true)],
          ['Failed', time(failure.failedAt, true)],
          ['Attempts', number(failure.attempts)],
          ['Redrives', failure.redrives > 0 ? number(failure.redrives) : undefined],
        ]}
      />
      <Body detail={detail} />
      {headers.length > 0 && (
        <section aria-label="Headers">
          <h3>Headers</h3>
          <Fields fields={headers} />
        </section>
      )}
      {error?.stack && (
        <section aria-label="Stack">
          <h3>Stack</h3>
          <pre>
            <Text>{error.stack}</Text>
          </pre>
        </section>
      )}
    </div>
  );
}

interface LetterProps {
  subscription: string;
  letter: string;
  view: string;
  scanning: boolean;
  mayEdit: boolean;
  actions: ReactNode;
}

export function Letter({ subscription, letter, view, scanning, mayEdit, actions }: LetterProps) {
  const kept = useQuery<Detail, ServerError>({
    queryKey: ['letter', subscription, letter, view, scanning],
    queryFn: () => call('letter', { subscription, ref: letter }),
    placeholderData: (earlier) => earlier,
    gcTime: 0,
  });
  const read = useMutation({ mutationFn: () => call<Detail>('letter', { subscription }, { ref: letter }) });
  // The editor has its own copy of the letter, so that a refresh does not discard what has been typed.
  const [editing, setEditing] = useState<Detail>();
  const detail = editing ?? kept.data ?? (kept.error?.code === 'GONE' ? undefined : read.data);
  const close = (): void => navigate(currentWith({ letter: undefined }));

  function content(): ReactNode {
    if (detail && editing) {
      return <Editor {...{ subscription, letter, detail }} onSent={close} onCancel={() => setEditing(undefined)} />;
    }
    if (detail) {
      return (
        <>
          <Content detail={detail} />
          <footer>
            {actions}
            {mayEdit && detail.isText && decode(detail).whole && (
              <button type="button" onClick={() => setEditing(detail)}>
                Edit and redrive
              </button>
            )}
          </footer>
        </>
      );
    }
    if (!kept.error || scanning || read.isPending) return <EmptyState mark="wait" title="Looking for the letter…" />;
    return (
      <EmptyState mark="?" title={kept.error.message}>
        {kept.error.code === 'NOT_KEPT' && (
          <button type="button" className="primary" onClick={() => read.mutate()}>
            Read it from the broker
          </button>
        )}
        <ErrorNotice error={read.error} />
      </EmptyState>
    );
  }

  return (
    <Dialog
      drawer
      keep={editing !== undefined}
      title={detail ? visible(detail.key || detail.id) : 'Dead letter'}
      onClose={close}
    >
      {content()}
    </Dialog>
  );
}
