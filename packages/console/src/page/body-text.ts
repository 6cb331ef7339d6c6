import { hex } from './format.ts';

export interface Token {
  readonly kind: 'name' | 'string' | 'literal' | 'mark';
  readonly text: string;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{[]\s*[}\]]|[{}[\],:]|[^\s{}[\],:"]+/g;
const MAX_INDENT = 20;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Indents valid JSON as it is written. Parsing it would round large numbers, and drop repeated names. */
export function indented(json: string): Token[] {
  const texts = json.match(TOKEN) ?? [];
  let depth = 0;
  const newLine = (change: number): string => {
    depth += change;
    return `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  };
  return texts.map((text, index): Token => {
    if (text === '{' || text === '[') return { kind: 'mark', text: text + newLine(1) };
    if (text === '}' || text === ']') return { kind: 'mark', text: newLine(-1) + text };
    if (text === ',') return { kind: 'mark', text: text + newLine(0) };
    if (text === ':') return { kind: 'mark', text: ': ' };
    if (text.startsWith('"')) return { kind: texts[index + 1] === ':' ? 'name' : 'string', text };
    return { kind: 'literal', text };
  });
}

export function hexDump(bytes: Uint8Array): string {
  return Array.from({ length: Math.ceil(bytes.length / 16) }, (_, line) => {
    const some = [...bytes.subarray(line * 16, line * 16 + 16)];
    const digits = some.map((byte) => hex(byte, 2)).join(' ');
    const letters = some.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '.')).join('');
    return `${hex(line * 16, 6)}  ${digits.padEnd(47)}  ${letters}`;
  }).join('\n');
}
