import type { Resource, Route } from '@redeliver/core/driver';
import { expect, it } from 'vitest';
import { findingsOnQueue } from './findings.ts';

const settings = { durable: true, 'x-queue-type': 'quorum', 'x-delivery-limit': -1, 'x-single-active-consumer': true };
const queue: Resource = { kind: 'queue', name: 'q', role: 'queue', adopted: true, settings: {} };

it.each([
  ['all', 'key', ['error']],
  ['returned', 'none', ['warning']],
  ['disabled', 'key', []],
])('judges delayed-retry-type %s with ordering %s', (type, ordering, severities) => {
  const findings = findingsOnQueue(queue, { ...settings, 'x-delayed-retry-type': type }, { ordering } as Route, 4);
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});
