import fc from 'fast-check';
import { expect, it } from 'vitest';
import { acknowledgedRanges, covers } from './acknowledged.ts';

it("knows exactly which entries a cursor's text says are acknowledged", () => {
  fc.assert(
    fc.property(fc.array(fc.boolean()), (acknowledged) => {
      const ranges = acknowledged.flatMap((is, entry) => (is ? [`(5:${entry - 1}..5:${entry}]`] : []));
      const parsed = acknowledgedRanges({ markDeletePosition: '4:17', individuallyDeletedMessages: `[${ranges}]` });
      expect(acknowledged.map((_, entry) => covers(parsed, { ledger: 5, entry }))).toEqual(acknowledged);
      expect([17, 18].map((entry) => covers(parsed, { ledger: 4, entry }))).toEqual([true, false]);
    }),
    { seed: 1 },
  );
});
