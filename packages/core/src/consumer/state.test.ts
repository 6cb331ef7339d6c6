import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GIVE_BACK, HANDLED, PARK } from './settle/verdict.ts';
import { transition } from './state.ts';

const RETRY = { kind: 'retry', error: 'down', attempt: 1, delayMs: 5000, dueAt: 5000 };

const STATES = {
  received: { is: 'received' },
  following: { is: 'following' },
  waiting: { is: 'waiting', forMs: 5000 },
  ready: { is: 'ready', forced: false },
  forced: { is: 'ready', forced: true },
  running: { is: 'running', revoked: false },
  runningRevoked: { is: 'running', revoked: true },
  acking: { is: 'settling', verdict: HANDLED, revoked: false },
  ackingRevoked: { is: 'settling', verdict: HANDLED, revoked: true },
  retrying: { is: 'settling', verdict: RETRY, revoked: false },
  retryingRevoked: { is: 'settling', verdict: RETRY, revoked: true },
  parking: { is: 'settling', verdict: PARK, revoked: false },
  givingBack: { is: 'settling', verdict: GIVE_BACK, revoked: false },
  orphaned: { is: 'orphaned' },
  ended: { is: 'ended' },
};

const EVENTS = {
  review: { type: 'review' },
  giveBack: { type: 'give-back' },
  start: { type: 'start' },
  succeed: { type: 'decided', verdict: HANDLED },
  fail: { type: 'decided', verdict: RETRY },
  interrupt: { type: 'interrupted' },
  done: { type: 'settled', as: 'done' },
  refused: { type: 'settled', as: 'copy-refused' },
  revoke: { type: 'revoked' },
  lose: { type: 'lost' },
};

const USUAL = {
  mode: 'open',
  giveBack: 'copy',
  ordered: false,
  holdMs: 1000,
  waitMs: 0,
  behindKey: false,
  suspect: false,
  unsaved: false,
};

// In the usual situation. A dash means that nothing changes.
const TABLE = `
                review giveBack   start   succeed       fail            interrupt  done  refused revoke          lose
received        ready  givingBack -       acking        retrying        -          -     -       ended           ended
following       ready  givingBack -       acking        retrying        -          -     -       ended           ended
waiting         ready  givingBack -       acking        retrying        -          -     -       ended           ended
ready           -      givingBack running acking        retrying        -          -     -       ended           ended
forced          ready  givingBack running acking        retrying        -          -     -       ended           ended
running         -      -          -       acking        retrying        givingBack -     -       runningRevoked  orphaned
runningRevoked  -      -          -       ackingRevoked retryingRevoked ended      -     -       -               orphaned
retrying        -      -          -       -             -               -          ended ready   retryingRevoked ended
retryingRevoked -      -          -       -             -               -          ended ended   -               ended
orphaned        -      -          -       ended         ended           ended      -     -       -               -
ended           -      -          -       -             -               -          -     -       -               -`;

const [events, ...rows] = TABLE.trim()
  .split('\n')
  .map((line) => line.trim().split(/ +/));

it.each(rows)('takes each event in the state %s', (from, ...cells) => {
  expect(events).toEqual(Object.keys(EVENTS));
  const next = events.map((event) => transition(STATES[from], EVENTS[event], USUAL));
  expect(next).toEqual(cells.map((to) => STATES[to === '-' ? from : to]));
});

it.each([
  ['received', 'review', { waitMs: 5000 }, 'parking'],
  ['received', 'review', { waitMs: 5000, holdMs: 5000 }, 'waiting'],
  ['received', 'review', { waitMs: 5000, ordered: true }, 'waiting'],
  ['received', 'review', { waitMs: 5000, ordered: true, behindKey: true }, 'following'],
  ['running', 'fail', { waitMs: 5000, ordered: true }, 'waiting'],
  ['runningRevoked', 'fail', { waitMs: 5000, ordered: true }, 'ended'],
  ['retrying', 'refused', { waitMs: 5000 }, 'waiting'],
  ['retrying', 'refused', { waitMs: 5000, mode: 'paused', unsaved: true }, 'waiting'],

  ['ready', 'review', { mode: 'paused' }, 'givingBack'],
  ['ready', 'review', { mode: 'paused', giveBack: 'release' }, 'givingBack'],
  ['ready', 'review', { mode: 'paused', giveBack: 'close' }, 'ready'],
  ['ready', 'review', { mode: 'paused', giveBack: 'never' }, 'forced'],
  ['ready', 'review', { mode: 'paused', unsaved: true }, 'ready'],
  ['following', 'review', { mode: 'paused', giveBack: 'release', ordered: true, behindKey: true }, 'following'],

  ['following', 'review', { mode: 'stopping', giveBack: 'release', ordered: true, behindKey: true }, 'givingBack'],
  ['ready', 'review', { mode: 'stopping', giveBack: 'close' }, 'ended'],
  ['ready', 'review', { mode: 'stopping', giveBack: 'never' }, 'forced'],
  ['ready', 'review', { mode: 'stopping', giveBack: 'never', suspect: true }, 'ended'],
  ['ready', 'review', { mode: 'stopping', giveBack: 'never', ordered: true }, 'ended'],
  ['waiting', 'review', { mode: 'stopping', giveBack: 'never', waitMs: 5000 }, 'ended'],
  ['running', 'interrupt', { mode: 'stopping', giveBack: 'never' }, 'ended'],
])('goes from %s, on %s with %o, to %s', (from, event, situation, to) => {
  expect(transition(STATES[from], EVENTS[event], { ...USUAL, ...situation })).toEqual(STATES[to]);
});

it('never makes a delivery ready that is not due, or that is behind its key', () => {
  const situations = fc.record({
    mode: fc.constantFrom('open', 'paused', 'stopping'),
    giveBack: fc.constantFrom('close', 'release', 'copy', 'never'),
    ordered: fc.boolean(),
    holdMs: fc.constantFrom(0, 1000),
    waitMs: fc.constantFrom(0, 1, 5000),
    behindKey: fc.boolean(),
    suspect: fc.boolean(),
    unsaved: fc.boolean(),
  });
  const anyOf = (record) => fc.constantFrom(...Object.values(record));
  const property = fc.property(anyOf(STATES), anyOf(EVENTS), situations, (state, event, given) => {
    const situation = { ...given, behindKey: given.behindKey && given.ordered };
    const next = transition(state, event, situation);
    return next === state || next.is !== 'ready' || (situation.waitMs === 0 && !situation.behindKey);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
