import fc from 'fast-check';
import { expect, it } from 'vitest';
import { linesOf } from './lines.ts';

async function* inChunks(bytes, size = 2 ** 16) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function read(chunks, maxBytes?) {
  const lines = [];
  for await (const line of linesOf(chunks, maxBytes)) lines.push(line);
  return lines;
}

const saved = {
  utf8: (text) => Buffer.from(text),
  utf8WithMark: (text) => Buffer.from(`\ufeff${text}`),
  utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16BigEndian: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

it('reads the same numbered lines however a file was saved, and wherever its chunks end', async () => {
  const line = fc.oneof(fc.constant(''), fc.string({ unit: 'binary' }).map(JSON.stringify));
  const form = [
    fc.constantFrom(...Object.values(saved)),
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.integer({ min: 2, max: 40 }),
  ];
  const property = fc.asyncProperty(fc.array(line), ...form, async (texts, save, end, size) => {
    const expected = texts.flatMap((text, index) => (text ? { number: index + 1, text } : []));
    expect(await read(inChunks(save(texts.join(end)), size))).toEqual(expected);
  });
  await fc.assert(property, { seed: 1 });
});

it.each([
  [Buffer.from('"ok"\n"Zoë"\n', 'latin1'), /^Line 2: .*legacy code page/],
  [Buffer.from('"ok"\n', 'utf16le'), /^Line 1: .*UTF-16 with no mark/],
])('names the line and the cause instead of misreading bytes', async (bytes, message) => {
  await expect(read(inChunks(bytes))).rejects.toThrow(message);
});

it('refuses a line at its limit, without waiting for its end', async () => {
  async function* endless() {
    yield Buffer.from('1\n');
    for (;;) yield Buffer.alloc(2 ** 16, 'x');
  }
  await expect(read(endless(), 2 ** 20)).rejects.toThrow('Line 2: It is longer than 1 MiB');
});
