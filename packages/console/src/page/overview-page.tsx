import type { Counts, Finding } from '@redeliver/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { Listed } from '../api.ts';
import type { Status } from '../desk.ts';
import type { Reading } from '../health.ts';
import { Failed, Notice } from './parts.tsx';
import { Link } from './place.tsx';
import { call, pollMs, useCommand } from './server.ts';
import { PolicyTimeline } from './timeline.tsx';
import { ago, brokerTitle, duration, number } from './words.ts';

/** A queue this short is read once without being asked for. */
const CHEAP_LETTERS = 1000;

function Figure({ name, alarm, children }: { name: string; alarm?: boolean; children: ReactNode }) {
  return (
    <div className={alarm ? 'alarm' : undefined}>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Findings({ subscription }: { subscription: string }) {
  const { data } = useQuery({
    queryKey: ['findings', subscription],
    queryFn: () => call<Reading<Finding[]>>('findings', { subscription }),
  });
  if (!data) return <p className="muted">Comparing the broker with the plan…</p>;
  if (!data.value) return <p className="muted">Not compared with the plan.</p>;
  if (data.value.length === 0) return <p className="agrees">✓ The broker agrees with the plan</p>;
  return data.value.map(({ severity, code, problem, fix }) => (
    <Notice key={problem} tone={severity === 'error' ? 'bad' : 'warn'}>
      <p>
        <b>{code}</b> {problem} {fix}
      </p>
    </Notice>
  ));
}

function Card({ listed: { id: subscription, broker, source, group, timelines } }: { listed: Listed }) {
  const counts = useQuery({
    queryKey: ['counts', subscription],
    queryFn: () => call<Reading<Counts>>('counts', { subscription }),
    refetchInterval: 10_000,
  });
  const { data: status } = useQuery({
    queryKey: ['status', subscription],
    queryFn: () => call<Status>('status', { subscription }),
    refetchInterval: pollMs,
  });
  const { mutate: scan } = useCommand('scan', subscription);
  const { value, problem, at } = counts.data ?? {};
  const dead = value?.deadLetters ?? 0;
  const unread = dead > 0 && status !== undefined && !status.scan;
  const cheap = unread && dead <= CHEAP_LETTERS;
  useEffect(() => {
    if (cheap) scan({ onlyFirst: true });
  }, [cheap, scan]);

  const nothing = counts.isPending ? <span className="skeleton" /> : '–';
  const age =
    dead > 0 && status?.oldestAt !== undefined ? duration(Math.max(0, status.now - status.oldestAt), 0) : nothing;
  return (
    <article className="card" aria-label={`${source} / ${group}`}>
      <header>
        <h2>
          {source} <span className="muted">/</span> {group}
        </h2>
        <span className="tag">{brokerTitle(broker)}</span>
        <Link to={{ subscription }} className={dead > 0 ? 'button primary' : 'button'}>
          Dead letters
        </Link>
      </header>
      <dl className="figures">
        <Figure name="Backlog">{value ? number(value.backlog) : nothing}</Figure>
        <Figure name="Waiting retries">{value ? number(value.waiting) : nothing}</Figure>
        <Figure name="Dead letters" alarm={dead > 0}>
          {value ? number(dead) : nothing}
        </Figure>
        <Figure name="Oldest">
          {unread ? (
            <button type="button" onClick={() => scan({ onlyFirst: true })}>
              Find out
            </button>
          ) : (
            age
          )}
        </Figure>
      </dl>
      <Failed error={problem ?? counts.error} />
      {timelines.map((timeline) => (
        <PolicyTimeline key={timeline.schedule} timeline={timeline} />
      ))}
      <footer>
        <Findings key={String(!problem)} subscription={subscription} />
        {status && at !== undefined && value && (
          <p className="muted">
            Counted {ago(status.now - at)}
            {status.scan && `, letters read ${ago(status.now - status.scan.startedAt)}`}
          </p>
        )}
      </footer>
    </article>
  );
}

export function OverviewPage({ subscriptions }: { subscriptions: readonly Listed[] }) {
  return (
    <main className="overview">
      <h1>Subscriptions</h1>
      <div className="cards">
        {subscriptions.map((listed) => (
          <Card key={listed.id} listed={listed} />
        ))}
      </div>
    </main>
  );
}
