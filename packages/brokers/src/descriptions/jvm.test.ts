import { expect, it } from 'vitest';
import { properties } from './jvm.ts';

it('keeps a value with line breaks, backslashes or non-ASCII text on its own line', () => {
  expect(properties({ pem: 'a\nb=c\\é', port: 1 })).toBe('pem=a\\u000ab=c\\u005c\\u00e9\nport=1\n');
});
