import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readRecords } from './records.ts';
import { frame, frames } from './remoting.ts';

function readAll(pieces: Buffer[]) {
  const all = [];
  pieces.forEach(frames((each) => all.push(each)));
  return all;
}

it('reads the same frames wherever the stream is cut', () => {
  const replies = fc.array(
    fc.record({ remark: fc.string({ unit: 'grapheme' }), body: fc.uint8Array().map(Buffer.from) }),
  );
  const property = fc.property(replies, fc.integer({ min: 1, max: 60 }), (sent, step) => {
    const bytes = Buffer.concat(sent.map(({ remark, body }) => frame({ remark }, body as Buffer)));
    const pieces = Array.from({ length: Math.ceil(bytes.length / step) }, (_, at) =>
      bytes.subarray(at * step, (at + 1) * step),
    );
    expect(readAll(pieces)).toEqual(sent);
  });
  fc.assert(property, { seed: 1 });
});

it('refuses another protocol at once', () => {
  expect(() => readAll([Buffer.from('HTTP/1.1 400 Bad Request')])).toThrow(/remoting protocol/);
});

it('ends on any bytes, with records or a RangeError', () => {
  const property = fc.property(fc.uint8Array({ max: 3, maxLength: 300, size: 'max' }), (bytes) => {
    try {
      expect(readRecords(Buffer.from(bytes)).length).toBeLessThan(4);
    } catch (thrown) {
      expect(thrown).toBeInstanceOf(RangeError);
    }
  });
  fc.assert(property, { seed: 1 });
});
