import type { ReactNode } from 'react';
import type { Listed } from '../api.ts';
import { Link, usePlace } from './place.tsx';
import { brokerTitle } from './words.ts';

/** The top of a subscription's two pages. */
export function Heading({ listed, children }: { listed: Listed; children: ReactNode }) {
  const onRetries = usePlace().page === 'retries';
  return (
    <header>
      <Link to={{}} className="button" aria-label="All subscriptions">
        ←
      </Link>
      <h1>
        {listed.source} <span className="muted">/</span> {listed.group}
      </h1>
      <span className="tag">{brokerTitle(listed.broker)}</span>
      <Link to={{ subscription: listed.id, page: onRetries ? undefined : 'retries' }}>
        {onRetries ? 'Dead letters' : 'Waiting retries'}
      </Link>
      {children}
    </header>
  );
}
