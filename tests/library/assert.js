const assert = require('assert');
const { diff, isDeepStrictEqual } = require('util');
const { show, steps } = require('./support/show');

const cycle = (value) => ((object) => (object.self = object))({ value });
const holds = (check, ...values) => {
  try {
    check(...values);
    return 1;
  } catch {
    return 0;
  }
};
[
  [1, '1'], [NaN, NaN], [0, -0], [{ a: [1] }, { a: [1] }], [{ a: 1 }, { a: '1' }], [{ a: 1, b: 2 }, { a: 1 }], [[1, 2, 3], [1, 3]], [[, 1], [undefined, 1]],
  [Object.create(null), {}], [[], {}], [{ [Symbol.iterator]: 1 }, {}], [new Date(0), new Date(1)], [/a/g, /a/], [Object(1), Object(2)],
  [new Error('a'), new Error('a')], [new Error('a', { cause: 1 }), new Error('a')], [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])],
  [new Set([1]), new Set(['1'])], [new Map([[{}, 1], [{}, 2]]), new Map([[{}, 2], [{}, 1]])], [new Map([[1, 1], [2, 2]]), new Map([[1, 1]])],
  [Buffer.from('a'), Uint8Array.of(97)], [Float32Array.of(0), Float32Array.of(-0)], [new ArrayBuffer(2), new ArrayBuffer(1)],
  [cycle(1), cycle(1)], [cycle(1), cycle(2)], [new WeakMap(), new WeakMap()], [new URL('a:b'), new URL('a:c')], [new Proxy([1], {}), [1]], [() => {}, () => {}],
].forEach((pair, index) => {
  console.log(index, ...[assert.deepEqual, assert.deepStrictEqual, assert.partialDeepStrictEqual].map((it) => holds(it, ...pair)), isDeepStrictEqual(...pair));
});

const range = Array.from({ length: 20 }, (_, index) => index);
const thrower = () => {
  throw Object.assign(new TypeError('bad'), { code: 'E' });
};
show(
  () => assert(range.includes(')')),
  () => assert.ok(0, 'own'),
  () => assert.ok(0, new RangeError('own')),
  () => assert.equal(1, 2),
  () => assert.strict.equal(1, 2),
  () => assert.strictEqual('a longer text', 'a longer test'),
  () => assert.strictEqual(1, 2, 'own'),
  () => assert.strictEqual({ a: 1 }, { a: 1 }),
  () => assert.notStrictEqual(1, 1),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2], c: 3 }, { a: 1, b: [1], d: 3 }),
  () => assert.deepStrictEqual(range, range.with(12, 'x')),
  () => assert.deepEqual([1], [2]),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
  () => assert.match('abc', /x/),
  () => assert.fail(),
  () => assert.ifError(new Error('bad')),
  () => [TypeError, /bad/, { code: 'E', message: /^b/ }, (error) => error.code === 'E'].map((it) => holds(assert.throws, thrower, it)),
  () => assert.throws(() => {}, TypeError),
  () => assert.throws(thrower, RangeError),
  () => assert.throws(thrower, { code: 'F' }),
  () => assert.throws(thrower, /good/),
  () => assert.doesNotThrow(thrower),
  () => ({ ...new assert.AssertionError({ actual: 1, expected: 2, operator: '<' }) }),
  () => diff('abcd', 'axcde').join(' '),
);
steps({
  rejects: () => assert.rejects(async () => thrower(), TypeError),
  missing: () => assert.rejects(Promise.resolve()),
  unwanted: () => assert.doesNotReject(Promise.reject(new Error('bad'))),
});
