import fc from 'fast-check';
import { expect, it } from 'vitest';
import { subjectFilter, subjectMatcher } from './subject-filter.ts';

it.each([
  ['order.*', 'order.paid order.', 'order order.paid.eu orders.paid'],
  ['order.#', 'order order.paid order.paid.eu', 'orders x.order'],
  ['#.eu.*', 'eu.x a.b.eu.x eu.eu.eu', 'eu a.eu'],
  ['order*', 'order*', 'orders'],
])('%s matches %s, and not %s', (pattern, yes, no) => {
  expect(`${yes} ${no}`.split(' ').filter(subjectMatcher(pattern))).toEqual(yes.split(' '));
});

it('lets a message with no subject through', () => {
  expect([undefined, '', 'b', 'c'].map(subjectFilter(['a', 'b']))).toEqual([true, true, true, false]);
});

it('agrees with the definition', () => {
  const matches = ([first, ...rest], words) => {
    if (first === undefined) return words.length === 0;
    if (first === '#') return matches(rest, words) || (words.length > 0 && matches([first, ...rest], words.slice(1)));
    return words.length > 0 && (first === '*' || first === words[0]) && matches(rest, words.slice(1));
  };
  const words = fc.array(fc.constantFrom('a', 'b', '*', '#'), { maxLength: 6 });
  const agrees = (pattern, subject) =>
    subjectMatcher(pattern.join('.'))(subject.join('.')) === matches(pattern, subject);
  fc.assert(fc.property(words, words, agrees), { seed: 1, numRuns: 3000 });
});

it('does not backtrack without end', () => {
  expect(subjectMatcher(`${'#.a.'.repeat(100)}b`)('a.'.repeat(2000))).toBe(false);
});
