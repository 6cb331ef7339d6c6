import fc from 'fast-check';
import { expect, it } from 'vitest';
import { OffsetSet } from './offset-set.ts';

it('behaves as a Set, through any order of deletions', () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), fc.nat(20)), { minLength: 3000, maxLength: 3000 });
  const property = fc.property(fc.constantFrom(0, 2 ** 40), steps, (start, all) => {
    const [set, model] = [new OffsetSet([start]), new Set([start])];
    let last = start;
    for (const [gap, back] of all) {
      last += gap;
      for (const each of [set, model]) each.add(last);
      for (const offset of [last - back, last - back - 1, last - 30]) {
        expect(set.has(offset)).toBe(model.has(offset));
        for (const each of [set, model]) each.delete(offset);
      }
      expect(set.first).toBe(model.values().next().value);
    }
    expect([set.size, set.values()]).toEqual([model.size, [...model]]);
  });
  fc.assert(property, { numRuns: 3 });
});
