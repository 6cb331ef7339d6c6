import { type ReactNode, useEffect, useId, useRef } from 'react';

export function Notice({ tone, children }: { tone: 'bad' | 'warn' | 'good' | 'plain'; children: ReactNode }) {
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function Failed({ error }: { error: { message: string } | null | undefined }) {
  return error ? <Notice tone="bad">{error.message}</Notice> : null;
}

export function Blank({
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
  onClose: () => void;
  children: ReactNode;
}

/** The browser's own, which traps the focus, closes on Escape, and gives the focus back. */
export function Dialog({ title, drawer, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className={drawer ? 'drawer' : 'modal'} aria-labelledby={id} onClose={onClose}>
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
