// Prints what random regular expressions find in random texts: patterns.js SEED COUNT.
'use strict';

let [state, count] = process.argv.slice(2).map(Number);
function below(bound) {
  state = (Math.imul(state, 1664525) + 1013904223) | 0;
  return (state >>> 8) % bound;
}
const pick = (items) => items[below(items.length)];
const joined = (length, make) => Array.from({ length }, make).join('');

const LATIN1 = ['a', 'a', 'a', 'b', 'b', 'A', 'k', '1', ' ', '\n', 'é'];
const WIDE = [...LATIN1, 'ſ', '\u2028', '😀', '\ud83d'];
const ATOMS = ['.', '\\w', '\\S', '\\d', '[ab]', '[^a]', '[^]', '\\p{Lu}', 'ab', 'abab', '\\1', '\\2'];
const ASSERTIONS = ['^', '$', '\\b', '\\B', '|', '|'];
const QUANTIFIERS = ['', '', '', '', '*', '+', '?', '*?', '+?', '??', '{2}', '{0,2}', '{1,3}?', '{2,}'];

function term(depth) {
  const choice = below(depth === 0 ? 6 : 9);
  if (choice === 5) return pick(ASSERTIONS);
  if (choice === 6) return `${pick(['(?=', '(?!', '(?<=', '(?<!'])}${pattern(depth - 1)})`;
  const atom = choice > 6 ? `${pick(['(', '(?:'])}${pattern(depth - 1)})` : pick(choice < 2 ? WIDE : ATOMS);
  return atom + pick(QUANTIFIERS);
}
const pattern = (depth) => joined(1 + below(3), () => term(depth));

while (count-- > 0) {
  const depth = below(3);
  const source = `(${pattern(depth)})(${pattern(0)})`;
  const expression = new RegExp(source, `d${pick(['g', 'g', 'y'])}${joined(4, (_, at) => pick(['', 'imsu'[at]]))}`);
  const found = Array.from({ length: 12 }, () => {
    const characters = pick([LATIN1, WIDE]);
    // Only a pattern without nested loops is sure to finish with a long text.
    const run = depth === 0 && source.split(/[*+,]/).length < 4 && below(4) === 0 ? pick(characters).repeat(270) : '';
    expression.lastIndex = below(2);
    return expression.exec(joined(below(4), () => pick(characters)) + run + joined(below(5), () => pick(characters)))?.indices;
  });
  console.log(JSON.stringify([`${expression}`, found]));
}
