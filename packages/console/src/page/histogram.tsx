import type { Histogram } from '../search.ts';
import { here, Link } from './place.tsx';
import { counted, duration, number, time } from './words.ts';

/** The keyboard has the time filter for what a click on a bar does. */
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
              to={here({ since, until: since + stepMs })}
              tabIndex={-1}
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
