// What a run of typed keys means as clues.
//
// People type a clue as the game shows it, 06 1, or in short, 61. So 05 may be 5 points, or 0 points and
// 5 Voltorbs, and 14 may be 14 points, or 1 point and 4 Voltorbs. Every way to read the keys is listed,
// and the most plausible is used. A later key can therefore change an earlier number.

/**
 * @typedef {object} Typing
 * @property {(number | null)[]} before The numbers before the run.
 * @property {number} from The first number that it fills.
 * @property {number} to The one after the last that it may fill.
 * @property {string} keys Digits, and spaces for whatever parts two numbers.
 *
 * @typedef {{digits: string, isOpen: boolean}} Token One that is open may still get another digit.
 */

/**
 * @param {string} keys
 * @param {number} at The number that the first key is for.
 * @param {number} to
 * @returns {Token[][]} Each way to split the keys into numbers. Points of two digits come first.
 */
function splits(keys, at, to) {
  const rest = keys.trimStart();
  if (rest === "") return [[]];
  if (at >= to) return [];
  if (at % 2 === 0 && /^[01]$/.test(rest)) return [[{ digits: rest, isOpen: true }]];
  const patterns = at % 2 ? [/^[0-5]/] : [/^(0\d|1[0-5])/, /^([2-9]|0(?=[5 ])|1(?=[4 ]))/];
  return patterns.flatMap((pattern) => {
    const digits = rest.match(pattern)?.[0];
    const later = digits ? splits(rest.slice(digits.length), at + 1, to) : [];
    return later.map((tokens) => [{ digits: digits ?? "", isOpen: false }, ...tokens]);
  });
}

/** @param {(number | null)[]} numbers Whether rows and columns have the same sums. */
function isBalanced(numbers) {
  const sum = (/** @type {number} */ first) =>
    [0, 2, 4, 6, 8].reduce((all, by) => all + (numbers[first + by] ?? NaN), 0);
  return sum(0) === sum(10) && sum(1) === sum(11);
}

/**
 * @param {Typing} typing
 * @param {Token[]} tokens
 * @returns {{numbers: (number | null)[], next: number, doubt: number}}
 */
function readingOf({ before, from, to }, tokens) {
  const numbers = before.toSpliced(from, tokens.length, ...tokens.map(({ digits }) => Number(digits)));
  const closed = tokens.filter((token) => !token.isOpen);
  const next = from + closed.length;
  let doubt = 0;
  for (let at = from + (from % 2); at + 1 < next; at += 2) {
    const points = numbers[at] ?? 0;
    const cards = 5 - (numbers[at + 1] ?? 0);
    if (points < cards || points > 3 * cards) doubt += 4;
  }
  const points = closed.filter((_, at) => (from + at) % 2 === 0).map(({ digits }) => digits);
  const mixesStyles = points.some((digits) => /^0\d/.test(digits)) && points.some((digits) => digits.length === 1);
  if (mixesStyles) doubt += 2;
  if (next === to && !numbers.includes(null)) doubt += isBalanced(numbers) ? -1 : 1;
  return { numbers, next, doubt };
}

/**
 * @param {Typing} typing
 * @returns {{numbers: (number | null)[], next: number} | undefined} All numbers, and the one that the next key
 *   is for. Nothing if the last key fits no reading.
 */
export function readTyping(typing) {
  const readings = splits(typing.keys, typing.from, typing.to).map((tokens) => readingOf(typing, tokens));
  return readings.sort((one, other) => one.doubt - other.doubt)[0];
}
