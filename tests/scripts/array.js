const { check, same, throws } = require('./support/assert.js');

const holes = array => [...array.keys()].filter(index => !(index in array));

// Construction.
same(new Array(1, 'a'), [1, 'a']);
same(holes(new Array(3)), [0, 1, 2]);
throws(RangeError, () => new Array(1.5), 'Invalid array length');
same(Array.from('ab', (letter, index) => letter + index), ['a0', 'b1']);
same(Array.from({ length: 2, 0: 1 }), [1, undefined]);
same(Array.of(7), [7]);

// A dense array and a plain object must come out of every change alike.
const changes = [
  ['push', 1.5, 'x'], ['unshift', 0, -1], ['pop'], ['shift'], ['splice', 1, 2, {}], ['reverse'],
  ['splice', -2, 0, 7, 8, 9], ['copyWithin', 1, 0, 4], ['fill', null, -2], ['sort'], ['splice', 3],
];
const dense = [3, , 1, 2, , 5];
const generic = { ...dense, length: dense.length };
for (const [name, ...values] of changes) {
  const [first, second] = [dense, generic].map(it => Array.prototype[name].apply(it, values));
  if (first !== dense) same(first, second);
  same({ ...dense, length: dense.length }, generic);
}

const stack = [];
for (let i = 0; i < 200; i++) stack.push(i);
for (let i = 199; i >= 0; i--) same(stack.pop(), i);
same(stack.pop(), undefined);
throws(TypeError, () => Object.freeze([1]).push(2), 'not extensible');
throws(TypeError, () => Array.prototype.push.call({ length: 2 ** 53 - 1 }, 0));

// Copies.
same(holes([1, , 3].concat([, 5], 6).slice(1)), [0, 2]);
same([].concat({ length: 1, 0: 'a', [Symbol.isConcatSpreadable]: true }), ['a']);
same([1, [2, [3, [4]]]].flat(2), [1, 2, 3, [4]]);
same([1, 2].flatMap(n => [n, [n]]), [1, [1], 2, [2]]);
same([1, 2, 3].toSpliced(1, 1, 'a', 'b').toReversed().with(-1, 0), [3, 'b', 'a', 0]);
throws(RangeError, () => [1].with(1, 0), 'Invalid index');

// Searches and callbacks.
same([[NaN].includes(NaN), [NaN].indexOf(NaN), [,].includes(), [,].indexOf()], [true, -1, true, -1]);
same([1, 2, 1].lastIndexOf(1, -2), 0);
const long = 'a long enough string to be a rope';
same(['x', long + '!'].indexOf(long + '!'), 1);
same([1, 2, 3, 4].filter(n => n % 2).map(n => n / 2), [0.5, 1.5]);
same(['a', , 'c'].reduceRight((text, letter) => text + letter), 'ca');
same([1, 2, 3].findLastIndex(n => n < 3), 1);
throws(TypeError, () => [].reduce(() => {}), 'Reduce of empty array');
const seen = [];
[1, 2, 3].forEach((n, _, array) => seen.push(n, array.pop()));
same(seen, [1, 3, 2, 2]);
same([...['a'].entries()], [[0, 'a']]);

// Sorting is stable, and survives any comparator.
const records = Array.from({ length: 60 }, (_, id) => ({ id, rank: (id * 7) % 5 }));
const ranked = records.toSorted((x, y) => x.rank - y.rank);
same(ranked, [0, 1, 2, 3, 4].flatMap(rank => records.filter(it => it.rank === rank)));
let flips = 0;
same(ranked.sort(() => (++flips % 3) - 1).sort((x, y) => x.id - y.id), records);
const mixed = [10, undefined, , 9, -1, 'a'].sort();
same([mixed.slice(0, 5), holes(mixed)], [[-1, 10, 9, 'a', undefined], [5]]);

// Joining.
same([1, null, [2.5, undefined]].join('-'), '1--2.5,');
const cyclic = [];
cyclic.push(cyclic, 1);
same(String(cyclic), ',1');
const failing = [{ toString() { throw new EvalError(); } }];
throws(EvalError, () => failing.join());
failing[0] = 'again';
same(failing.join(), 'again');
throws(RangeError, () => new Array(2 ** 32 - 1).join(), 'Invalid string length');

// What switches the fast paths off comes last.
class Stack extends Array {}
check(Stack.of(1, 2).slice(1) instanceof Stack);
Object.defineProperty(Array, Symbol.species, { value: Stack });
check([1].map(n => n) instanceof Stack);
Array.prototype[1] = 'inherited';
same([0, ,].pop(), 'inherited');
same([0, , 2].indexOf('inherited'), 1);
delete Array.prototype[1];
