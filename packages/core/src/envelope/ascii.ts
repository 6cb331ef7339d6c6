/** JSON in printable ASCII, which every broker's headers can hold and no terminal acts on. */
export function toAscii(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
