import { isUtf8 } from 'node:buffer';
import { inspect } from 'node:util';
import { type DeadLetter, type HeaderValue, toExportLine } from '@redeliver/core';
import type { Command } from 'commander';
import type { CommandContext } from '../context.ts';
import { selectionOf } from '../filters.ts';
import { jsonOption } from '../flags.ts';
import { labelOf, targetOf } from '../subscriptions.ts';
import { indent } from '../terminal/table.ts';
import { counted, formatError, formatTime, oneLine } from '../terminal/text.ts';
import { type LetterFlags, lettersCommand, lettersOf } from './letters.ts';

const BODY_BYTES_SHOWN = 16_384;

const valueText = (value: HeaderValue): string =>
  typeof value === 'string' ? value : inspect(value, { depth: 4, breakLength: Number.POSITIVE_INFINITY });

function bodyOf({ body, tombstone }: DeadLetter): string {
  if (tombstone) return 'Body      none (a tombstone)';
  const shown = body.subarray(0, BODY_BYTES_SHOWN);
  const isText = isUtf8(body);
  const text = isText ? shown.toString() : shown.toString('hex').replace(/.{64}(?=.)/g, '$&\n');
  const cut = shown.length < body.length ? ', of which this is the start (--json has all)' : '';
  return `Body      ${counted(body.length, 'byte')}${isText ? '' : ', in hex'}${cut}\n${indent(text)}`;
}

function draw(letter: DeadLetter): string {
  const { id, failure, content } = letter;
  const { error } = failure;
  const named = (label: string, values = {}): [string, string][] =>
    Object.entries<HeaderValue>(values).map(([name, value]) => [label, `${name}: ${valueText(value)}`]);
  const fields: [string, HeaderValue | undefined][] = [
    ['Id', id],
    ['Key', content.key],
    ['Subject', content.subject],
    ...named('Header', content.headers),
    ...named('Property', content.properties),
    ['Published', formatTime(failure.publishedAt)],
    ['Failed', formatTime(failure.failedAt)],
    ['Reason', `${failure.reason}, after ${counted(failure.attempts, 'attempt')}`],
    ['Owner', letter.unowned ? 'unknown: the letter names no subscription' : undefined],
    ['Redrives', failure.redrives || undefined],
    ['Error', error && formatError(error)],
    ...(error?.causes ?? []).map((cause): [string, string] => ['Cause', formatError(cause)]),
  ];
  return [
    ...fields.flatMap(([label, value]) => (value === undefined ? [] : label.padEnd(10) + oneLine(valueText(value)))),
    ...(error?.stack ? ['Stack', indent(error.stack)] : []),
    bodyOf(letter),
    '',
  ].join('\n');
}

export function addShow(dlq: Command, context: CommandContext): void {
  const { terminal, signal } = context;
  lettersCommand(dlq, 'show', 'print a whole letter: the first that matches, or each --id')
    .addOption(jsonOption())
    .action(async (url: string | undefined, flags: LetterFlags) => {
      const target = await targetOf(context.brokers, url, flags);
      const missing = new Set(flags.id);
      const limit = flags.limit ?? (flags.id ? undefined : 1);
      const listing = lettersOf(target).list({ ...selectionOf(flags), limit, signal });
      let shown = 0;
      for await (const letter of listing) {
        await terminal.print(flags.json ? toExportLine(letter) : draw(letter));
        shown++;
        if (terminal.closed || signal.aborted || (missing.delete(letter.id) && missing.size === 0)) return;
      }
      context.reportPartial(listing.partial);
      // A partial listing does not show that a letter is absent.
      if (listing.partial !== undefined || shown === limit || (shown > 0 && missing.size === 0)) return;
      const which = missing.size > 0 ? ` --id ${oneLine([...missing].join(', '))}` : '';
      context.recordExit('checkFailed', `No dead letter of ${labelOf(target)} matches${which}.`);
    });
}
