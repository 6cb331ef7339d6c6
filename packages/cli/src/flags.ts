import { type Command, InvalidArgumentError, Option } from 'commander';

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, in digits only.');
}

export function decimal(text: string): number {
  // "1.000" is a thousand to some people and one to others.
  if (/^(?![1-9]\d{0,2}\.\d{3}$)\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number such as 2500 or 0.5, with no thousands separator.');
}

/** For a flag that may be given several times. A variadic flag is no use here: it would also take the URL argument. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function addGroup(command: Command, heading: string, options: readonly Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(heading));
  return command;
}

export interface OutputFlags {
  readonly json?: boolean;
}

export interface MoveFlags extends OutputFlags {
  readonly rate?: number;
  readonly dryRun?: boolean;
  readonly lockWait?: string;
}

export const jsonOption = (): Option => new Option('--json', 'print JSON Lines');

export function withMoveFlags(command: Command): Command {
  return command
    .option('--dry-run', 'say what it would do, and change nothing')
    .option('--rate <n>', 'the most messages a second', decimal)
    .option('--lock-wait <duration>', 'how long to wait for another operation on the subscription (default: 1m)')
    .addOption(jsonOption());
}
