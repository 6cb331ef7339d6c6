import { RedeliverError } from '@redeliver/core';

/** Room for the largest message that the brokers take by default, 16 MiB, in base64 or with many escapes. */
export const MAX_LINE_BYTES = 64 * 2 ** 20;

export interface Line {
  /** From 1, as an editor counts. */
  readonly number: number;
  readonly text: string;
}

export function refuseLine(number: number, problem: string): never {
  throw new RedeliverError('INVALID_FILE', `Line ${number}: ${problem}`);
}

const UTF_16: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Windows PowerShell's `>` writes UTF-16, and says so in the first two bytes. */
async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let recode: ((chunk?: Buffer) => Buffer | undefined) | undefined;
  for await (const chunk of chunks) {
    if (!recode) {
      const encoding = UTF_16[chunk.toString('hex', 0, 2)];
      const decoder = encoding && new TextDecoder(encoding);
      recode = decoder ? (part) => Buffer.from(decoder.decode(part, { stream: !!part })) : (part) => part;
    }
    yield recode(chunk) as Buffer;
  }
  yield recode?.() ?? Buffer.alloc(0);
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

function decode(number: number, bytes: Buffer): string {
  if (bytes.includes(0)) {
    refuseLine(number, 'It has NUL bytes, so it is compressed, binary, or UTF-16 with no mark. Save it as UTF-8 text.');
  }
  try {
    return utf8.decode(bytes).trim();
  } catch {
    const cause = 'It is not UTF-8: an editor has probably saved it in a legacy code page ("ANSI", Windows-1252).';
    return refuseLine(number, `${cause} Save the file as UTF-8.`);
  }
}

/**
 * Yields the lines that are not blank, holding one in memory at a time. A line ends with LF, CRLF or CR. If there is a
 * byte order mark, all of it must be in the first chunk.
 */
export async function* linesOf(chunks: AsyncIterable<Buffer>, maxBytes = MAX_LINE_BYTES): AsyncGenerator<Line> {
  let number = 1;
  let parts: Buffer[] = [];
  let size = 0;
  const add = (part: Buffer): void => {
    parts.push(part);
    size += part.length;
    if (size > maxBytes) refuseLine(number, `It is longer than ${maxBytes / 2 ** 20} MiB, the limit for one message.`);
  };
  const take = (): Line[] => {
    const line = { number, text: decode(number++, Buffer.concat(parts)) };
    parts = [];
    size = 0;
    return line.text ? [line] : [];
  };
  let afterCr = false;
  for await (const chunk of asUtf8(chunks)) {
    let start = 0;
    for (const { index, 0: end } of chunk.toString('latin1').matchAll(/\r\n?|\n/g)) {
      // A CRLF may lie across two chunks.
      if (!(afterCr && index === 0 && end === '\n')) {
        add(chunk.subarray(start, index));
        yield* take();
      }
      start = index + end.length;
    }
    if (chunk.length > 0) afterCr = chunk.at(-1) === 13;
    add(chunk.subarray(start));
  }
  yield* take();
}
