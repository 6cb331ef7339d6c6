import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readFields, writeFields } from './protobuf.ts';

const bytes = fc.uint8Array({ maxLength: 300 }).map(Buffer.from);

it('reads what it writes', () => {
  const fields = fc.dictionary(fc.integer({ min: 1, max: 99 }).map(String), fc.oneof(fc.maxSafeNat(), bytes));
  fc.assert(
    fc.property(fields, (written) => {
      expect(readFields(writeFields(written)).map(({ number, value }) => [String(number), value])).toEqual(
        Object.entries(written),
      );
    }),
    { seed: 1 },
  );
});

it('comes to the end of any bytes', () => {
  fc.assert(
    fc.property(bytes, (any) => readFields(any).length <= any.length),
    { seed: 1 },
  );
});
