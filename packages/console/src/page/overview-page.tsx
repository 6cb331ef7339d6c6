import type { Finding } from '@redeliver/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SubscriptionInfo } from '../api.ts';
import type { Sample } from '../health.ts';
import type { Status } from '../view.ts';
import { ErrorNotice, Notice } from './components.tsx';
import { age, ago, brokerTitle, number } from './format.ts';
import { GlobalSearch } from './global-search.tsx';
import { isRunning } from './progress.tsx';
import { call, useCommand, useFollow, useStatus } from './server.ts';
import { PolicyTimeline } from './timeline.tsx';
import { Link } from './url-state.tsx';

const FINDINGS_MS = 10_000;

function Figure({ name, alarm, children }: { name: string; alarm?: boolean; children: ReactNode }) {
  return (
    <div className={alarm ? 'alarm' : undefined}>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** `countError` is the error code of the last count, if it failed. */
function Findings({ subscription, countError }: { subscription: string; countError: string | undefined }) {
  const { data, error } = useQuery({
    queryKey: ['findings', subscription, countError],
    queryFn: () => call<Sample<Finding[]>>('findings', { subscription }),
    refetchInterval: FINDINGS_MS,
    gcTime: 0,
  });
  if (!data && !error) return <p className="muted">Comparing the broker with the plan…</p>;
  // The counts are more recent than the findings, so if they failed, an empty list of findings is no all-clear.
  if (error || !data?.value || (countError && data.value.length === 0))
    return <p className="muted">Not compared with the plan.</p>;
  if (data.value.length === 0) return <p className="agrees">✓ The broker agrees with the plan</p>;

  const alike = new Map<string, Finding[]>();
  for (const finding of data.value) {
    const key = finding.code === 'NOT_PROVISIONED' ? finding.code : `${finding.code} ${finding.fix}`;
    alike.set(key, [...(alike.get(key) ?? []), finding]);
  }
  return [...alike].map(([key, findings]) => {
    const [first, ...others] = findings as [Finding, ...Finding[]];
    return (
      <Notice key={key} tone={findings.some(({ severity }) => severity === 'error') ? 'bad' : 'warn'}>
        <div>
          <b>{first.code}</b> {first.problem} {first.fix}
          {others.length > 0 && (
            <details>
              <summary>{others.length} more</summary>
              {others.map(({ problem, fix }) => (
                <p key={problem}>
                  {problem} {fix !== first.fix && fix}
                </p>
              ))}
            </details>
          )}
        </div>
      </Notice>
    );
  });
}

function Oldest({ subscription, status }: { subscription: string; status: Status }) {
  const read = useCommand('scan', subscription);
  const { scan, behind, busy, refreshing, oldestAt, now, counts } = status;
  if (!counts?.value || counts.value.deadLetters === 0) return '–';
  if (isRunning(scan) || (behind && refreshing)) return <span className="skeleton" />;
  if (!scan || behind || scan.state !== 'done') {
    return (
      <button type="button" disabled={busy} onClick={() => read.mutate({})}>
        Find out
      </button>
    );
  }
  return oldestAt === undefined ? '–' : `${scan.partial ? '≥ ' : ''}${age(now - oldestAt)}`;
}

function Card({ info: { id: subscription, broker, source, group, timelines } }: { info: SubscriptionInfo }) {
  const checked = useFollow(subscription);
  const { data, error } = useStatus(subscription);
  const status = checked && !error ? data : undefined;
  const { value, problem, at } = status?.counts ?? {};
  const dead = value?.deadLetters ?? 0;
  const nothing = problem || error ? '–' : <span className="skeleton" />;
  const figure = (name: 'backlog' | 'waiting' | 'deadLetters'): ReactNode => {
    if (!value) return nothing;
    const why = value.partial?.[name];
    return <span title={why}>{`${why ? '≥ ' : ''}${number(value[name])}`}</span>;
  };
  return (
    <article className="card" aria-label={`${source} / ${group}`}>
      <header>
        <h2>
          {source} <span className="muted">/</span> {group}
        </h2>
        <span className="tag">{brokerTitle(broker)}</span>
        <Link to={{ subscription, page: 'retries' }} className="button">
          Retries
        </Link>
        <Link to={{ subscription }} className={dead > 0 ? 'button primary' : 'button'}>
          Dead letters
        </Link>
      </header>
      <dl className="figures">
        <Figure name="Backlog">{figure('backlog')}</Figure>
        <Figure name="Waiting retries">{figure('waiting')}</Figure>
        <Figure name="Dead letters" alarm={dead > 0}>
          {figure('deadLetters')}
        </Figure>
        <Figure name="Oldest">
          {status && value ? <Oldest subscription={subscription} status={status} /> : nothing}
        </Figure>
        <Figure name="Consumers" alarm={value?.consumers === 0}>
          {value ? (value.consumers ?? <span title="This broker does not tell">?</span>) : nothing}
        </Figure>
      </dl>
      {/* NOT_PROVISIONED is left to the findings, which name the missing resources. */}
      <ErrorNotice error={error ?? (problem?.code === 'NOT_PROVISIONED' ? undefined : problem)} />
      {timelines.map((timeline) => (
        <PolicyTimeline key={timeline.schedule} timeline={timeline} />
      ))}
      <footer>
        {checked && <Findings subscription={subscription} countError={problem?.code} />}
        {status && at !== undefined && value && (
          <p className="muted">
            {value.approximate ? 'Estimated' : 'Counted'} {ago(status.now - at)}
            {status.scan && `, letters read ${ago(status.now - status.scan.startedAt)}`}
          </p>
        )}
      </footer>
    </article>
  );
}

export function OverviewPage({ subscriptions }: { subscriptions: readonly SubscriptionInfo[] }) {
  return (
    <main className="overview">
      <h1>Subscriptions</h1>
      <GlobalSearch subscriptions={subscriptions} />
      <div className="cards">
        {subscriptions.map((info) => (
          <Card key={info.id} info={info} />
        ))}
      </div>
    </main>
  );
}
