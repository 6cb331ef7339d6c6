import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteWriter } from './byte-writer.ts';
import { isStorable, readTable, toField, toValue, writeTable } from './field-table.ts';

const require = createRequire(import.meta.url);
const { encodeTable } = require(join(dirname(require.resolve('amqplib')), 'lib/codec.js'));
const RUNS = { seed: 1, numRuns: 300 };

function encoded(table: object): Buffer {
  const buffer = Buffer.alloc(2 ** 18);
  return buffer.subarray(4, encodeTable(buffer, table, 0));
}

function written(table: object): Buffer {
  const out = new ByteWriter(0);
  writeTable(out, table);
  return out.written.subarray(4);
}

const names = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 5 }), fc.constantFrom('!', 'value', '__proto__'));
const tableOf = <T>(item: fc.Arbitrary<T>) => fc.array(fc.tuple(names, item), { maxLength: 4 }).map(Object.fromEntries);
const typed = <T>(type: string, value: fc.Arbitrary<T>) => value.map((each) => ({ '!': type, value: each }));
const bytes = fc.uint8Array().map((each) => Buffer.from(each));
const scalars = [fc.string({ unit: 'grapheme' }), fc.boolean(), fc.constant(null), bytes];

it('reads every AMQP type that amqplib encodes into a field that writes the same bytes', () => {
  const { field } = fc.letrec((tie) => ({
    field: fc.oneof(
      { maxDepth: 3 },
      ...scalars,
      ...['byte', 'short', 'int', 'long', 'float', 'double'].map((type) =>
        typed(type, fc.integer({ min: -128, max: 127 })),
      ),
      ...['unsignedbyte', 'unsignedshort', 'unsignedint'].map((type) => typed(type, fc.nat(255))),
      typed('long', fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
      typed('timestamp', fc.bigInt(0n, 2n ** 64n - 1n)),
      typed('double', fc.double({ noNaN: true })),
      typed('decimal', fc.record({ places: fc.nat(255), digits: fc.nat() })),
      fc.array(tie('field'), { maxLength: 3 }),
      typed('table', tableOf(tie('field'))),
    ),
  }));
  fc.assert(
    fc.property(tableOf(field), (table) => void expect(written(readTable(encoded(table)))).toEqual(encoded(table))),
    RUNS,
  );
});

it('reads back every value that it calls storable', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      ...scalars,
      fc.double(),
      fc.maxSafeInteger(),
      fc.array(tie('value'), { maxLength: 3 }),
      tableOf(tie('value')),
    ),
  }));
  fc.assert(
    fc.property(
      value.filter((each) => isStorable(each)),
      (each) => void expect(toValue(readTable(written({ h: toField(each) })).h)).toEqual(each),
    ),
    RUNS,
  );
});

it('shows a 64-bit number that a double would round as its digits', () => {
  expect(toValue(readTable(encoded({ h: { '!': 'long', value: 2n ** 53n + 1n } })).h)).toBe('9007199254740993');
});

it('keeps the bytes of a string that is not UTF-8', () => {
  expect(readTable(Buffer.from([1, 0x68, 0x53, 0, 0, 0, 2, 0xff, 0xfe]))).toEqual({ h: Buffer.from([0xff, 0xfe]) });
});

it('survives nesting that is deeper than the stack', () => {
  const deep = Array.from({ length: 25_000 }).reduce((inner) => [inner], []);
  expect(toValue(readTable(encoded({ deep, after: 1 })))).toMatchObject({ after: 1 });
});
