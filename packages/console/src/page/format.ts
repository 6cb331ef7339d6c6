export const number = (value: number): string => value.toLocaleString('en');

export const counted = (count: number, noun = 'letter', plural = `${noun}s`): string =>
  `${number(count)} ${count === 1 ? noun : plural}`;

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function duration(ms: number | null): string {
  // JSON has no infinity.
  if (ms === null) return 'no limit';
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['ms', 1];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

/** Rounded down, with a second unit after hours and days: 92 minutes is `1 h 32 min`. */
export function age(ms: number): string {
  const at = UNITS.findIndex(([, size]) => ms >= size);
  const [unit, size] = UNITS[at] ?? ['s', 1000];
  const [smaller, smallerSize] = UNITS[at + 1] ?? ['s', 1000];
  const rest = size > 60_000 ? Math.floor((ms % size) / smallerSize) : 0;
  return `${Math.floor(Math.max(0, ms) / size)} ${unit}${rest > 0 ? ` ${rest} ${smaller}` : ''}`;
}

export const ago = (ms: number): string => (ms < 5000 ? 'just now' : `${age(ms)} ago`);

const DAY_AND_TIME = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const short = new Intl.DateTimeFormat('en', DAY_AND_TIME);
const full = new Intl.DateTimeFormat('en', {
  ...DAY_AND_TIME,
  second: '2-digit',
  year: 'numeric',
  timeZoneName: 'short',
});

export function time(at: number | undefined, exact = false): string {
  return at === undefined || Number.isNaN(new Date(at).getTime()) ? 'unknown' : (exact ? full : short).format(at);
}

/** Escapes the characters that would hide or reorder the text around them. */
export const visible = (text: string): string =>
  text.replace(/(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu, (each) => `\\u${hex(each.charCodeAt(0), 4)}`);

export const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');

export const errorTitle = ({ name, code }: { name?: string | undefined; code?: string | number | undefined }): string =>
  visible([name, code].filter((part) => part !== undefined).join(' · ')) || 'No error recorded';

const BROKERS = ['SQS', 'RabbitMQ', 'Kafka', 'RocketMQ', 'Pulsar', 'Memory'];
export const brokerTitle = (name: string): string => BROKERS.find((title) => title.toLowerCase() === name) ?? name;
