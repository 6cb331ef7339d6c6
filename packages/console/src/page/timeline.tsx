import type { Timeline } from '@redeliver/core';
import { counted, duration } from './format.ts';

const MAX_WAITS = 7;

/** Runs are dots, and the line between two grows with the logarithm of the wait. */
export function PolicyTimeline({ timeline: { schedule, attempts, waits, worstMs } }: { timeline: Timeline }) {
  const shown = waits.slice(0, MAX_WAITS);
  return (
    <figure className="timeline">
      <figcaption>
        <b>{schedule === 'default' ? 'Policy' : schedule}</b>{' '}
        {attempts === null ? 'Unlimited attempts' : counted(attempts, 'attempt')}
        {worstMs !== null && worstMs > 0 && `, dead within ${duration(worstMs)}`}
      </figcaption>
      <ol>
        <li>
          <span className="run">1</span>
        </li>
        {shown.map(({ attempt, minMs }) => (
          <li key={attempt} style={{ flexGrow: Math.log2(2 + minMs / 1000) }}>
            <span className="wait">{duration(minMs)}</span>
            <span className="run">{attempt}</span>
          </li>
        ))}
        <li>
          <span className="wait end">{shown.length + 1 !== attempts && '…'}</span>
          <span className="run dead" role="img" aria-label="dead letter">
            ✕
          </span>
        </li>
      </ol>
    </figure>
  );
}
