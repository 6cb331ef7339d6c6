/** Whether a message with this subject should run. */
export type SubjectFilter = (subject: string | undefined) => boolean;

/** As on RabbitMQ, the empty subject has no words, and `a..b` has three. */
const wordsOf = (text: string): string[] => (text === '' ? [] : text.split('.'));

/** Whether it has a wildcard. `*` and `#` are wildcards only as whole words. */
export function isPattern(pattern: string): boolean {
  return wordsOf(pattern).some((word) => word === '*' || word === '#');
}

/** On a mismatch only the latest `#` takes one more word, so no pattern costs more than its length times the subject's. */
function wordsMatch(pattern: readonly string[], words: readonly string[]): boolean {
  let at = 0;
  let hashAt = -1;
  let afterHash = 0;
  for (let index = 0; index < words.length; ) {
    if (pattern[at] === '#') {
      hashAt = at++;
      afterHash = index;
    } else if (pattern[at] === '*' || pattern[at] === words[index]) {
      at++;
      index++;
    } else if (hashAt >= 0) {
      at = hashAt + 1;
      index = ++afterHash;
    } else return false;
  }
  while (pattern[at] === '#') at++;
  return at === pattern.length;
}

/** The test of a RabbitMQ topic exchange: `*` stands for one dot-separated word, and `#` for none or more. */
export function subjectMatcher(pattern: string): (subject: string) => boolean {
  if (!isPattern(pattern)) return (subject) => subject === pattern;
  const words = wordsOf(pattern);
  return (subject) => wordsMatch(words, wordsOf(subject));
}

/** A message with no subject runs: its producer may know nothing of subjects, and dropping it would lose it. */
export function subjectFilter(patterns: readonly string[]): SubjectFilter {
  const matchers = patterns.map(subjectMatcher);
  return (subject) => !subject || matchers.some((matches) => matches(subject));
}
