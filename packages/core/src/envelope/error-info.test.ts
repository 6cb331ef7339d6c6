import { expect, it } from 'vitest';
import { scrubber } from '../secrets.ts';
import { bounded, describe, isErrorInfo } from './error-info.ts';

const stored = (thrown) => bounded(describe(thrown, scrubber(['hunter22'])));

it('names an error after its class, unless it has a name of its own', () => {
  class OutOfStock extends Error {}
  class BadSku extends TypeError {}
  class Named extends Error {
    name = 'Inventory';
  }
  const thrown = [
    new OutOfStock(),
    new BadSku(),
    new Named(),
    new RangeError(),
    new (class extends Error {})(),
    {},
    'x',
  ];
  expect(thrown.map((each) => stored(each).name).join(' ')).toBe(
    'OutOfStock BadSku Inventory RangeError Error Error Error',
  );
});

it('keeps the members of an AggregateError, and their text in place of none', () => {
  const refused = (host) => Object.assign(new Error(`connect ECONNREFUSED ${host}`), { code: 'ECONNREFUSED' });
  expect(stored(new AggregateError([refused('::1'), refused('127.0.0.1')]))).toMatchObject({
    name: 'AggregateError',
    message: 'connect ECONNREFUSED ::1; connect ECONNREFUSED 127.0.0.1',
    causes: [{ code: 'ECONNREFUSED' }, { code: 'ECONNREFUSED' }],
  });
});

it('keeps the fields of a thrown object', () => {
  expect(stored({ status: 422, error: 'unknown sku' })).toMatchObject({
    code: 422,
    message: 'Thrown: { status: 422, error: "unknown sku" }',
  });
  expect(stored({ body: { errors: ['no stock'] } }).message).toContain('no stock');
  expect(stored(new Response(null, { status: 404 }))).toMatchObject({
    name: 'Response',
    code: 404,
    message: 'HTTP 404',
  });
});

it('leaves out the fields that may be secret', () => {
  const thrown = {
    status: 401,
    headers: { a: 'S3CRET' },
    data: { apiKey: 'S3CRET' },
    url: 'x://u:S3CRET@h',
    b: 'hunter22',
  };
  expect(stored(thrown).message).not.toMatch(/S3CRET|hunter22/);
});

it('describes what is huge, circular or cannot be read', () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const loop = { list: new Array(1e6).fill('x') };
  loop.self = loop;
  const aggregate = new AggregateError([]);
  aggregate.errors = [aggregate, proxy, null];
  for (const thrown of [proxy, loop, aggregate, Object.create(null), () => {}])
    expect(isErrorInfo(stored(thrown))).toBe(true);
});
