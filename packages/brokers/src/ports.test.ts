import { expect, it } from 'vitest';
import { reservePorts } from './ports.ts';

it('gives consecutive free ports, and none twice while reserved', async () => {
  const reservations = await Promise.all(Array.from({ length: 60 }, () => reservePorts(['a', 'b'])));
  try {
    expect(new Set(reservations.flatMap(({ ports }) => Object.values(ports))).size).toBe(120);
    for (const { ports } of reservations) expect(ports.b).toBe(ports.a + 1);
  } finally {
    for (const { release } of reservations) release();
  }
});
