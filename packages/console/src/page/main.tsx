import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import type { Overview } from '../api.ts';
import { EmptyState } from './components.tsx';
import { LettersPage } from './letters-page.tsx';
import { OverviewPage } from './overview-page.tsx';
import { RetriesPage } from './retries-page.tsx';
import { call, keepToken, queries } from './server.ts';
import { Link, useUrlState } from './url-state.tsx';
import './styles/base.css';
import './styles/overview.css';
import './styles/letters.css';
import './styles/dialogs.css';

function ThemePicker() {
  const [theme, setTheme] = useState(localStorage.getItem('redeliver-theme') ?? 'light dark');
  useEffect(() => {
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem('redeliver-theme', theme);
  }, [theme]);
  return (
    <select aria-label="Theme" className="quiet theme" value={theme} onChange={(event) => setTheme(event.target.value)}>
      <option value="light dark">Auto theme</option>
      <option value="light">Light theme</option>
      <option value="dark">Dark theme</option>
    </select>
  );
}

function Page({ overview }: { overview: Overview }) {
  const { subscription, page } = useUrlState();
  const info = overview.subscriptions.find(({ id }) => id === subscription);
  useEffect(() => {
    document.title = info ? `${info.source} / ${info.group} · Redeliver` : 'Redeliver';
  }, [info]);
  if (subscription === undefined) return <OverviewPage subscriptions={overview.subscriptions} />;
  const Shown = page === 'retries' ? RetriesPage : LettersPage;
  if (info) return <Shown key={info.id} info={info} readOnly={overview.readOnly} />;
  return (
    <EmptyState mark="?" title="This console has no such subscription">
      <Link to={{}}>See the ones it has</Link>
    </EmptyState>
  );
}

function App() {
  const { data, error } = useQuery({
    queryKey: ['overview'],
    queryFn: () => call<Overview>('overview'),
    refetchInterval: ({ state }) => (state.data ? false : 5000),
  });
  return (
    <>
      <header className="top">
        <Link to={{}} className="brand">
          <img src="icon.svg" alt="" width="24" height="24" />
          Redeliver
        </Link>
        {data?.readOnly && <span className="tag">Read-only</span>}
        <ThemePicker />
      </header>
      {data && <Page overview={data} />}
      {!data && error && (
        <EmptyState mark="!" title="The console cannot be opened">
          <p>{error.message}</p>
        </EmptyState>
      )}
    </>
  );
}

keepToken();
addEventListener('hashchange', keepToken);
createRoot(document.getElementById('app') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
