import { formatMs } from '@redeliver/core/internal';

const CONTROLS = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Escapes the characters that a terminal would act on. The escapes are JSON's, so JSON text keeps its meaning. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** For a cell or a field, where a line break would let a message forge the next row. */
export function oneLine(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  const clipped = text.length > maxLength ? `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
  return escapeControls(clipped).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}

/** Hides credentials, also where an error quotes a misplaced argument that is too malformed to be seen as a URL. */
export function withoutSecrets(text: string, args: readonly string[]): string {
  return args
    .map((arg) => arg.replace(/^--[\w-]+=/, ''))
    .filter((arg) => /:\/\/.*\?|:.+@/s.test(arg))
    .reduce((rest, url) => rest.replaceAll(url, `${/^[\w+]+:\/\//.exec(url) ?? ''}***`), text)
    .replace(/(:\/\/[^\s/:@]*:)\S*@/g, '$1***@');
}

export const formatCount = (count: number): string =>
  Number.isFinite(count) ? count.toLocaleString('en') : 'unlimited';

export const atLeast = (count: number): string => `${formatCount(count)} or more`;

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : plural}`;

export const formatAge = (ms: number | undefined): string =>
  ms === undefined ? '-' : formatMs(ms).replace(/\.\d+/, '');

/** In the form that `--since` and `--until` take. A letter from another library may have no time, or an invalid one. */
export function formatTime(epochMs: number | undefined): string {
  const iso: string | null = new Date(epochMs ?? Number.NaN).toJSON();
  return iso?.replace(/\.\d+/, '') ?? '-';
}

export function formatError(error: { name?: string; code?: string | number; message: string } | undefined): string {
  if (error?.name === undefined) return '-';
  return `${error.name}${error.code === undefined ? '' : ` [${error.code}]`}: ${error.message}`;
}
