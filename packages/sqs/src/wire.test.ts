import type { Message } from '@aws-sdk/client-sqs';
import type { HeaderValue } from '@redeliver/core/driver';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Entry } from './protocol/queue.ts';
import { encode, FIFO_RULES, Received, STANDARD_RULES } from './wire.ts';

const stored = ({ MessageBody, MessageAttributes, MessageGroupId }: Entry): Message => ({
  Body: MessageBody,
  MessageAttributes,
  Attributes: { MessageGroupId },
});
const body = Buffer.from('x');
const text = fc.string({ unit: 'binary' });
const bytes = fc.uint8Array().map((each) => Buffer.from(each));

it('reads back every header as its rules promise', () => {
  const name = fc.oneof(
    text,
    fc.stringMatching(/^[a-c.]{1,4}$/),
    fc.constantFrom('constructor', '__proto__', 'redeliver'),
  );
  const value = fc.oneof(text, bytes, fc.double(), fc.integer(), fc.boolean(), fc.constant(null));
  const check = (name: string, value: HeaderValue) => {
    const promised = STANDARD_RULES.header(name, value);
    const headers = promised === undefined ? {} : { [name]: promised };
    expect(Object.entries(new Received(stored(encode({ body, headers }, false))).headers)).toEqual(
      Object.entries(headers),
    );
  };
  fc.assert(fc.property(name, value, check), { seed: 1, numRuns: 1000 });
});

it('reads back every body that it holds', () => {
  const check = (body: Buffer) =>
    !STANDARD_RULES.holdsBody(body) || body.equals(new Received(stored(encode({ body, headers: {} }, false))).body);
  fc.assert(
    fc.property(
      fc.oneof(
        bytes,
        text.map((each) => Buffer.from(each)),
      ),
      check,
    ),
    { seed: 1, numRuns: 500 },
  );
});

it.each(['', '\0', '\x1b', '\ufffe'])('does not hold the body %j', (refused) => {
  expect(STANDARD_RULES.holdsBody(Buffer.from(refused))).toBe(false);
});

it('gives every FIFO message a valid group, and shows none for one without a key', () => {
  const valid = (key: string | Uint8Array) => /^[!-~]{1,128}$/.test(FIFO_RULES.key(key) as string);
  fc.assert(fc.property(fc.oneof(text, bytes, fc.string({ minLength: 129, maxLength: 200 })), valid), { seed: 1 });
  const keyless = encode({ body, headers: {} }, true);
  expect([valid(keyless.MessageGroupId as string), new Received(stored(keyless)).key]).toEqual([true, undefined]);
});

it('keeps data types, unless the value no longer fits one', () => {
  const MessageAttributes = {
    price: { DataType: 'Number', StringValue: '1.50' },
    list: { DataType: 'String.Array', StringValue: '[]' },
  };
  const received = new Received({ Body: 'x', MessageAttributes });
  expect(encode(received, false).MessageAttributes).toEqual(MessageAttributes);
  expect(encode({ ...received, headers: { price: 'free' } }, false).MessageAttributes).toEqual({
    price: { DataType: 'String', StringValue: 'free' },
  });
});
