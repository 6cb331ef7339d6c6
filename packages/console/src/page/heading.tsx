import type { ReactNode } from 'react';
import type { SubscriptionInfo } from '../api.ts';
import { brokerTitle } from './format.ts';
import { Link, useUrlState } from './url-state.tsx';

/** The top of a subscription's two pages. */
export function Heading({ info, children }: { info: SubscriptionInfo; children: ReactNode }) {
  const onRetries = useUrlState().page === 'retries';
  return (
    <header>
      <Link to={{}} className="button" aria-label="All subscriptions">
        ←
      </Link>
      <h1>
        {info.source} <span className="muted">/</span> {info.group}
      </h1>
      <span className="tag">{brokerTitle(info.broker)}</span>
      <Link to={{ subscription: info.id, page: onRetries ? undefined : 'retries' }}>
        {onRetries ? 'Dead letters' : 'Waiting retries'}
      </Link>
      {children}
    </header>
  );
}
