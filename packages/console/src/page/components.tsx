import { type ReactNode, useEffect, useId, useRef } from 'react';
import { visible } from './format.ts';

const RIGHT_TO_LEFT = '[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]+';
const PHRASE = new RegExp(`(${RIGHT_TO_LEFT}(?: +${RIGHT_TO_LEFT})*)`, 'u');

/** A message's text. A right-to-left phrase is set apart, or it would reorder the quotes and numbers around it. */
export function Text({ children }: { children: string }) {
  const parts = visible(children).split(PHRASE);
  return [...parts.entries()].map(([at, part]) => (at % 2 === 1 ? <bdi key={at}>{part}</bdi> : part));
}

export function Notice({ tone, children }: { tone: 'bad' | 'warn' | 'good' | 'plain'; children: ReactNode }) {
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function ErrorNotice({ error }: { error: { message: string } | null | undefined }) {
  return error ? <Notice tone="bad">{error.message}</Notice> : null;
}

export function EmptyState({
  mark,
  title,
  children,
}: {
  mark: '✓' | '!' | '?' | 'wait';
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="blank" role="status">
      <span className={mark === 'wait' ? 'spinner' : 'mark'} data-mark={mark} aria-hidden="true">
        {mark !== 'wait' && mark}
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Reason({ reason }: { reason: string }) {
  return (
    <span className="reason" data-reason={reason}>
      {reason}
    </span>
  );
}

interface DialogProps {
  title: string;
  drawer?: boolean;
  /** Escape does not close it, since that would lose what the user has typed. */
  keep?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A native `<dialog>`, which traps the focus, closes on Escape, and gives the focus back. */
export function Dialog({ title, drawer, keep, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className={drawer ? 'drawer' : 'modal'}
      aria-labelledby={id}
      onClose={onClose}
      onKeyDown={(event) => keep && event.key === 'Escape' && event.preventDefault()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <button type="button" className="quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          ✕
        </button>
      </header>
      {children}
    </dialog>
  );
}

interface SearchFormProps {
  label: string;
  button: string;
  value: string;
  onSearch: (text: string) => void;
}

/** For a search that reads a broker, and so waits for Enter. */
export function SearchForm({ label, button, value, onSearch }: SearchFormProps) {
  return (
    <form
      className="filters"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(String(new FormData(event.currentTarget).get('search')).trim());
      }}
    >
      <input
        key={value}
        name="search"
        type="search"
        aria-label={label}
        placeholder="An id, a key, or text in a body, header or error"
        maxLength={500}
        defaultValue={value}
      />
      <button type="submit">{button}</button>
    </form>
  );
}
