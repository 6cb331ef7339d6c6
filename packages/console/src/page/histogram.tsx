import type { KeyboardEvent } from 'react';
import type { Histogram } from '../search.ts';
import { counted, duration, number, time } from './format.ts';
import { currentWith, Link } from './url-state.tsx';

/** The bars are one stop of the Tab key, and the arrow keys move among them. */
function step(event: KeyboardEvent<HTMLAnchorElement>): void {
  const bars = [...(event.currentTarget.parentElement?.querySelectorAll('a') ?? [])];
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by) bars[bars.indexOf(event.currentTarget) + by]?.focus();
}

export function FailuresOverTime({ histogram: { from, stepMs, counts } }: { histogram: Histogram }) {
  const most = Math.max(...counts);
  const bars = counts.map((count, index) => ({ count, since: from + index * stepMs }));
  return (
    <figure className="histogram">
      <figcaption>
        <b>Failures over time</b>
        <span>
          Peak {number(most)} in {duration(stepMs)}
        </span>
      </figcaption>
      <div className="bars">
        {bars.map(({ count, since }) =>
          count === 0 ? (
            <span key={since} />
          ) : (
            <Link
              key={since}
              to={currentWith({ since, until: since + stepMs, minutes: undefined })}
              tabIndex={since === bars.find((bar) => bar.count > 0)?.since ? 0 : -1}
              onKeyDown={step}
              title={`${counted(count)} from ${time(since, true)}`}
            >
              <i style={{ height: `${(100 * count) / most}%` }} />
            </Link>
          ),
        )}
      </div>
      <div className="axis">
        {[0, 1, 2, 3].map((third) => (
          <span key={third}>{time(from + (stepMs * counts.length * third) / 3)}</span>
        ))}
      </div>
    </figure>
  );
}
