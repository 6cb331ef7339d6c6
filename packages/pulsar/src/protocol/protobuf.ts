// Just enough of the wire format for a message id and a handshake.

export type Value = number | Buffer;

export interface Field {
  readonly number: number;
  readonly value: Value;
  /** Where the next field starts. */
  readonly end: number;
}

const LENGTH_DELIMITED = 2;

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value % 0x80) + 0x80, ...varint(Math.floor(value / 0x80))];
}

export function writeFields(fields: Readonly<Record<number, Value>>): Buffer {
  return Buffer.concat(
    Object.entries(fields).flatMap(([number, value]) => {
      const tag = Number(number) << 3;
      if (typeof value === 'number') return [Buffer.from([...varint(tag), ...varint(value)])];
      return [Buffer.from([...varint(tag | LENGTH_DELIMITED), ...varint(value.length)]), value];
    }),
  );
}

/** For messages without fixed-width fields. Anything else gives nonsense, but never an error. */
export function readFields(bytes: Buffer): Field[] {
  const fields: Field[] = [];
  let at = 0;
  const next = (): number => {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = bytes[at++] ?? 0;
      value += (byte & 0x7f) * scale;
    }
    return value;
  };
  while (at < bytes.length) {
    const tag = next();
    let value: Value = next();
    if ((tag & 7) === LENGTH_DELIMITED) {
      value = bytes.subarray(at, at + value);
      at += value.length;
    }
    fields.push({ number: tag >>> 3, value, end: at });
  }
  return fields;
}

export function fieldOf(fields: readonly Field[], number: number): Value | undefined {
  return fields.find((field) => field.number === number)?.value;
}
