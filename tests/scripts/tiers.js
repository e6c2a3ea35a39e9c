// Compiled code must agree with the general path, whatever types it was compiled for.
const { same, throws } = require('./support/assert.js');

const MAX = 2147483647, MIN = -2147483648;
const numbers = [0, 1, -1, 7, 32, MAX, MIN, -0, 0.5, 2 ** 32 + 3, 1e20, NaN, -Infinity];
const others = ['7', null, undefined, true];
const boxed = (value) => ({ valueOf: () => value });

for (const operator of ['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>', '>>>', '<', '<=', '>', '>=']) {
  const [run, general] = [0, 1].map(() => new Function('a', 'b', `const c = a ${operator} b; return c;`));
  for (const values of [[1, 7, 32], numbers, [...others, 1]]) {
    for (const a of values) {
      for (const b of values) {
        const expected = operator === '+' && (a === '7' || b === '7') ? `${a}${b}` : general(boxed(a), boxed(b));
        if (!Object.is(run(a, b), expected)) throw new Error(`${a} ${operator} ${b} gave ${run(a, b)}, not ${expected}`);
      }
    }
  }
}

{
  const object = {}, text = 'a long enough text to be a rope';
  const distinct = [0, 1.5, '', 'ab', 'ba', text + '!', object, {}, null, undefined, true, 1n, 2n, Symbol()];
  const again = [-0, 3 / 2, '', 'a'.concat('b'), 'ba', text.concat('!'), object, distinct[7], null, undefined, true, 2n - 1n, 2n, distinct[13]];
  const strict = (a, b) => a === b, loose = (a, b) => a == b, truthy = (a) => (a ? 1 : 0) + !!a;
  for (let turn = 0; turn < 3; turn++) {
    distinct.forEach((a, row) => again.forEach((b, column) => same(strict(a, b), row === column)));
    same([strict(NaN, NaN), loose(null, undefined), loose(object, null), loose('1', 1), loose(object, {})], [false, true, false, true, false]);
    same([...distinct, NaN, -0, 0n].map(truthy).join(''), '02022222002222000');
  }
}

// A loop that changes type again and again neither loses its state nor deepens the native stack.
{
  let sum = 0, wraps = 0;
  for (let turn = 0; turn < 20000; turn++) {
    sum += turn % 7 === 6 ? MAX : 1;
    if (sum > MAX) { sum = 0; wraps++; }
    wraps += (turn % 2 ? 1e30 : 0) | 0;
  }
  same([sum, wraps], [1, 2857]);
}

{
  const pick = (value) => { switch (value) { case 1: return 'a'; case 2: return 'b'; case 3: return 'c'; case 4: return 'd'; default: return '-'; } };
  for (let turn = 0; turn < 5; turn++) same([1, 0.5 * 4, 4, 0, 2.5, '2', MIN].map(pick).join(''), 'abd----');
}

{
  function* counted(limit) {
    try { for (let count = 0; count < limit; count++) yield count * 0.5; } finally { yield 'done'; }
  }
  same([...counted(60)].slice(-3), [29, 29.5, 'done']);

  const caught = (value) => { try { return value.x.y; } catch (error) { return error.constructor.name; } };
  for (let turn = 0; turn < 20; turn++) same([caught({ x: { y: 1 } }), caught({})], [1, 'TypeError']);

  function Replaced(result) { this.own = 1; return result; }
  const make = (result) => new Replaced(result);
  for (let turn = 0; turn < 20; turn++) same([make(5).own, make('text').own, make({ own: 2 }).own], [1, 1, 2]);
  throws(RangeError, function dive() { dive(); }, 'call stack');
}

for (const Type of [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]) {
  const copy = new Function('array', 'index', 'value', 'array[index] = value; return array[index];');
  const size = Type.BYTES_PER_ELEMENT, buffer = new ArrayBuffer(3 * size, { maxByteLength: 64 }), array = new Type(buffer, size, 2);
  for (const value of [...numbers, ...numbers]) same(copy(array, 1, value), Type.of(value)[0]);
  same([copy(array, 2, 1), copy(array, -1, 1)], [undefined, undefined]);
  buffer.resize(2 * size);
  same(copy(array, 0, 1), undefined);
}
