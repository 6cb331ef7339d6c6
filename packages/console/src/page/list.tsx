import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, memo, useEffect, useRef, useState } from 'react';
import type { Filter } from '../requests.ts';
import type { Row } from '../snapshot.ts';
import { Reason, Text } from './components.tsx';
import { ago, counted, time, visible } from './format.ts';
import { call } from './server.ts';
import { currentWith, Link } from './url-state.tsx';

/** Low enough that 250,000 rows stay under Firefox's limit on an element's height. */
const ROW_PX = 58;
const PAGE = 200;
const JUMPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: 1e9, Home: -1e9 };

/** A copy of the selection, with one row's checkbox flipped. */
export function toggled(refs: ReadonlySet<string>, ref: string): Set<string> {
  const next = new Set(refs);
  if (!next.delete(ref)) next.add(ref);
  return next;
}

interface ListProps {
  subscription: string;
  filter: Filter;
  view: string;
  count: number;
  now: number;
  ticked: ReadonlySet<string>;
  onTick: (ref: string) => void;
}

export function List({ subscription, filter, view, count, now, ticked, onTick }: ListProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
  });
  const items = virtual.getVirtualItems();
  const pages = [...new Set(items.map(({ index }) => Math.floor(index / PAGE)))];
  const loaded = useQueries({
    queries: pages.map((page) => {
      // A scan only adds rows, so a page that is full never changes.
      const range = { offset: page * PAGE, limit: Math.min(PAGE, count - page * PAGE) };
      return {
        queryKey: ['rows', subscription, view, filter, range],
        queryFn: () => call<Row[]>('rows', { subscription, ...filter, ...range }),
        staleTime: Number.POSITIVE_INFINITY,
        gcTime: 10_000,
      };
    }),
  });

  // The row that the keyboard has moved to may not have arrived yet.
  const [wanted, setWanted] = useState<number>();
  useEffect(() => {
    const link = scroller.current?.querySelector<HTMLElement>(`[data-index="${wanted}"] a`);
    link?.focus({ preventScroll: true });
    if (link) setWanted(undefined);
  });
  const move = (event: KeyboardEvent, index: number): void => {
    const jump = JUMPS[event.key];
    if (jump === undefined) return;
    event.preventDefault();
    const to = Math.max(0, Math.min(count - 1, index + jump));
    virtual.scrollToIndex(to);
    setWanted(to);
  };

  return (
    <div className="list" ref={scroller}>
      <ol aria-label="Dead letters" style={{ height: virtual.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = loaded[pages.indexOf(Math.floor(index / PAGE))]?.data?.[index % PAGE];
          return (
            <li
              key={index}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={count}
              style={{ top: start, height: ROW_PX }}
              onKeyDown={(event) => move(event, index)}
            >
              {row ? (
                <Cells row={row} now={now} ticked={ticked.has(row.ref)} onTick={onTick} />
              ) : (
                <span className="skeleton" />
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}

type CellsProps = Pick<ListProps, 'now' | 'onTick'> & { row: Row; ticked: boolean };

/** Memoised, because scrolling renders the list on every frame. */
const Cells = memo(({ row, now, ticked, onTick }: CellsProps) => {
  const name = visible(row.key || row.id);
  return (
    <>
      <label>
        <input type="checkbox" aria-label={`Select ${name}`} checked={ticked} onChange={() => onTick(row.ref)} />
      </label>
      <Link className="row" to={currentWith({ letter: row.ref })}>
        <b className="name" title={name}>
          {name}
        </b>
        <span className="message">
          <Text>{row.message || 'No error recorded'}</Text>
        </span>
        <span className="age" title={time(row.failedAt, true)}>
          {row.failedAt === undefined ? '' : ago(now - row.failedAt)}
        </span>
        <span className="runs">
          {counted(row.attempts, 'attempt')}
          {row.redrives > 0 && `, ${counted(row.redrives, 'redrive')}`}
          {row.unowned && ', owner unknown'}
        </span>
        <code className="preview">
          <Text>{row.preview}</Text>
        </code>
        <Reason reason={row.group.reason} />
      </Link>
    </>
  );
});
