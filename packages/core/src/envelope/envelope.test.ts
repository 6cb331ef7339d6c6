import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fromExportLine, toExportLine } from '../dead-letters/export-line.ts';
import { DeadLetter } from '../dead-letters/letter.ts';
import { readEnvelope, writeEnvelope } from './envelope.ts';
import { bounded, describe as describeError } from './error-info.ts';
import { pack, withId } from './pack.ts';
import { unpack } from './unpack.ts';

const options = { seed: 7, numRuns: 300 };
const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', 'redeliver', '\ud800'));
const bytes = fc.uint8Array().map((array) => Buffer.from(array));
const table = (values) => fc.array(fc.tuple(text, values), { maxLength: 12 }).map(Object.fromEntries);
const number = fc.double().filter((each) => !Object.is(each, -0));
const scalar = fc.oneof(text, bytes, number, fc.boolean(), fc.constant(null));
const headers = table(fc.oneof(scalar, fc.array(scalar, { maxLength: 3 }), table(scalar)));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const content = fc.record({
  id: fc.string({ minLength: 1 }),
  body: fc.oneof(bytes, fc.constantFrom(null, Buffer.alloc(0), Buffer.from('-'))),
  key: maybe(fc.oneof(text, bytes)),
  subject: maybe(text),
  headers,
  properties: maybe(headers.filter((each) => Object.keys(each).length > 0)),
});

const isWord = (value) => typeof value === 'string' && /^\w+$/.test(value);
/** As strict as all the brokers together. */
const narrow = {
  maxHeaders: 3,
  holdsBody: (body) => body !== null && /^[ -~]+$/.test(body.toString('latin1')),
  holdsId: () => false,
  holdsProperty: () => false,
  key: (key) => (isWord(key) ? key : 'stand_in'),
  subject: () => undefined,
  header: (name, value) => (typeof value === 'number' ? 'number' : isWord(name) && isWord(value) ? value : undefined),
};
const state = { source: 'orders', group: 'billing', attempts: 2, since: 1, due: 2 };

describe('packing', () => {
  it('restores every message from a broker that can hold almost none of it', () => {
    fc.assert(
      fc.property(content, maybe(fc.constant(state)), (message, given) => {
        const wire = pack(message, narrow, given);
        expect(Object.keys(wire.headers).length).toBeLessThan(narrow.maxHeaders);
        expect(narrow.holdsBody(wire.body)).toBe(true);
        expect(wire.envelope).toMatch(/^[ -~]+$/);
        const read = unpack(wire);
        expect(withId(read.content, read.content.id)).toEqual({ ...message });
        expect(read.state).toEqual(given);
      }),
      options,
    );
  });

  it('adds nothing to a message that the broker can hold', () => {
    const message = { body: Buffer.from('plain'), key: 'k', headers: { a: 'a', b: 'b', c: 'c' } };
    expect(pack(message, narrow)).toMatchObject({ ...message, envelope: undefined });
  });

  it('leaves a message as it is, whatever its envelope header holds', () => {
    const shaped = fc.record(
      { v: fc.constant(1), id: fc.jsonValue(), carry: fc.jsonValue(), state: fc.jsonValue() },
      { requiredKeys: ['v'] },
    );
    fc.assert(
      fc.property(
        fc.oneof(
          text,
          fc.json(),
          shaped.map((each) => JSON.stringify(each)),
        ),
        (envelope) => {
          const read = unpack({ body: Buffer.from('body!'), headers: { a: 'b' }, envelope });
          expect([String(read.content.body), read.content.headers, read.state]).toEqual([
            'body!',
            { a: 'b' },
            undefined,
          ]);
        },
      ),
      options,
    );
  });
});

it('bounds an error at 6 KB, whatever its text', () => {
  fc.assert(
    fc.property(text, (piece) => {
      const long = piece.repeat(2000);
      const wrap = (cause) => Object.assign(new Error(long, { cause }), { name: long, code: long });
      const error = bounded(describeError(wrap(wrap(wrap(wrap(wrap(wrap(long)))))), (each) => each));
      const envelope = writeEnvelope({ state: { ...state, dead: { reason: 'exhausted', error } } });
      expect(envelope.length).toBeLessThan(6400);
      expect(readEnvelope(envelope).state.dead.error).toEqual(error);
    }),
    { ...options, numRuns: 40 },
  );
});

const failure = { reason: 'exhausted', attempts: 3, source: 'orders', group: 'billing', redrives: 0 };

it('keeps every byte through an export line', () => {
  fc.assert(
    fc.property(content, (message) => {
      const line = toExportLine(new DeadLetter(message, failure));
      expect(line).toMatch(/^[ -~]+$/);
      expect(fromExportLine(line).content).toEqual({ ...message });
      expect(fromExportLine(line).failure).toEqual(failure);
    }),
    options,
  );
});

// Users have these in their brokers and files. Add cases here, and never change one.
describe('version 1', () => {
  it('of the envelope opens', () => {
    const envelope =
      '{"v":1,"id":"o-1","carry":{"body":"base64","key":{"base64":"/w=="},"subject":"eu","headers":{"n":[null,{"table":{"x":{"number":"NaN"}}}]},"properties":{"kafka.timestamp":5}},' +
      '"state":{"source":"orders","group":"billing","attempts":3,"since":10,"due":20,"redrives":1,"dead":{"reason":"exhausted","at":30,"error":{"name":"E","code":7,"message":"\\u00e9","stack":"s","causes":[{"name":"C","message":"c"}]}}}}';
    const { content: read, state: stored } = unpack({ body: Buffer.from('AP8='), headers: { a: 'b' }, envelope });
    expect(withId(read, read.id)).toEqual({
      id: 'o-1',
      body: Buffer.from([0, 255]),
      key: Buffer.from([255]),
      subject: 'eu',
      headers: { a: 'b', n: [null, { x: Number.NaN }] },
      properties: { 'kafka.timestamp': 5 },
    });
    const error = { name: 'E', code: 7, message: 'é', stack: 's', causes: [{ name: 'C', message: 'c' }] };
    expect(stored).toEqual({
      ...state,
      attempts: 3,
      since: 10,
      due: 20,
      redrives: 1,
      dead: { reason: 'exhausted', at: 30, error },
    });
  });

  it('of the export line opens', () => {
    const letter = fromExportLine(
      '{"v":1,"id":"o-1","body":{"base64":"AP8="},"key":"k","subject":"eu","headers":{"a":"b"},"properties":{"kafka.timestamp":5},' +
        '"failure":{"reason":"exhausted","attempts":3,"error":{"name":"E","message":"m"},"source":"orders","group":"billing","publishedAt":10,"failedAt":30,"redrives":1}}',
    );
    expect(letter.content).toEqual({
      id: 'o-1',
      body: Buffer.from([0, 255]),
      key: 'k',
      subject: 'eu',
      headers: { a: 'b' },
      properties: { 'kafka.timestamp': 5 },
    });
    expect(letter.failure).toMatchObject({
      ...failure,
      error: { name: 'E', message: 'm' },
      publishedAt: 10,
      failedAt: 30,
      redrives: 1,
    });
  });
});
