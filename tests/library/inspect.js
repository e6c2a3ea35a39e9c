const { inspect, format } = require('util');

class Point { x = 1; get norm() { return 1; } }
class Tagged { get [Symbol.toStringTag]() { return 'Tag'; } }
class Failure extends Error {}
const withStack = (error, stack) => Object.assign(error, { stack });
const frames = (...names) => names.map((name) => `\n    at ${name} (/a/node_modules/m/f.js:1:1)`).join('');
const bare = (object) => Object.setPrototypeOf(object, null);
const circular = { list: [] };
circular.list.push(circular, new Map([[circular.list, 1]]));
const revoked = Proxy.revocable({}, {});
revoked.revoke();
const rejected = Promise.reject(3);
rejected.catch(() => {});
const advanced = new Map([[1, 2], [3, { a: 4 }]]).entries();
advanced.next();
const range = (length, make = (index) => index) => Array.from({ length }, (_, index) => make(index));
const deep = { a: { b: { c: { d: [1] }, e: [], f: new Point() } }, text: 'long enough to need a line of its own'.repeat(2) };

for (const value of [
  [-0, 1n, Symbol('a b'), null, undefined, "it's", '"\'', '"\'`', '\0\n\x7f\\\ud800😀'],
  'a line\n'.repeat(12),
  { 'a-b': 1, 2: 2, _c: 3, $d: 4, [Symbol('e')]: 5, ['__proto__']: 6, get g() {}, set s(_) {}, get b() {}, set b(_) {} },
  deep, circular, [1, , , 4, ,], Object.assign([1], { a: 1, '-1': 2 }), new Array(5), range(7), range(120, (index) => index * 37),
  range(26, (index) => 'abc漢'.slice(index % 4)), range(8, (index) => ({ index })), new (class List extends Array {})(2),
  [new Point(), new Tagged(), Object.create(null), bare([1]), bare(new Set([1])), Object.create(bare({}))],
  [Point, Failure, class {}, function named() {}, async () => {}, function* run() {}, Object.assign(() => {}, { a: 1 }), Math.max.bind()],
  [new Map([[{}, new Set('ab')]]), new Set(), new WeakSet(), new Set([1]).values(), advanced],
  [new Date(0), new Date(NaN), /a\//gi, Object.assign(/a/, { b: 1 }), new (class Day extends Date {})(0)],
  [Object(1), Object('ab'), Object(false), Object(1n), Object(Symbol('s')), Object.assign(Object('a'), { b: 1 })],
  [new Uint8Array(2), new Float64Array(0), new BigInt64Array(1), new ArrayBuffer(2), new SharedArrayBuffer(1), new DataView(new ArrayBuffer(1))],
  [Promise.resolve({}), new Promise(() => {}), rejected, (function* () {})(), [].values(), Math, JSON],
  [new Proxy({ a: 1 }, { ownKeys() { throw 1; } }), new Proxy([1], {}), new Proxy(function f() {}, {}), revoked.proxy],
  (function () { return arguments; })(1, 2),
  { error: Object.assign(withStack(new Failure('m'), `Error: m${frames('f')}`), { code: 'E' }) },
  [withStack(new TypeError('m'), ''), withStack(new (class HttpError extends Error {})('m'), 'Error: m'), Object.assign(withStack(new Error('m'), 'Error: m'), { name: 'Other' })],
  withStack(new Error('a', { cause: withStack(new Error('b'), `Error: b${frames(...'zbcdef')}`) }), `Error: a${frames(...'abcdef')}`),
  withStack(new AggregateError([1], 'm'), 'AggregateError: m'),
  [{ [inspect.custom]: (depth, options) => `a\n${depth}${options.stylize('b', 'special')}` }, { [inspect.custom]: () => ({ other: 1 }) }],
]) console.log(inspect(value));

for (const [value, options] of [
  [deep, { depth: 0 }], [deep, { depth: null }], [deep, { compact: false }], [deep, { compact: true }], [deep, { compact: 1, breakLength: Infinity }],
  [[{ a: 1 }, [1], bare({ a: 1 }), new Point(), new Set([1])], { depth: 0 }],
  [[range(5), new Set('abc'), 'abcd'], { maxArrayLength: 2 }], ['abcd', { maxStringLength: 2 }],
  [{ b: 1, a: new Set('ba') }, { sorted: true }], [[1234567.12345, -1234, 12345n, 1e21], { numericSeparator: true }],
  [[[1], new Point(), new Uint8Array(1), Object('a')], { showHidden: true }], [{ get a() { return 1; }, get b() { return {}; } }, { getters: true }],
  [new Proxy({}, { get() {} }), { showProxy: true }], [{ [inspect.custom]: null }, { customInspect: false }],
  [[1, 'a', null, undefined, new Date(0), Symbol(), Point, { 'a b': true }], { colors: true }],
]) console.log(inspect(value, options));

for (const values of [
  [], ['%s'], ['%%', 1], ['%s|%s|%s|%s', -0, 1n, Symbol('s'), null], ['%s %s %s', { a: { b: 1 } }, { toString: () => 'own' }, [[1]]],
  ['%s %s', new Date(0), Buffer.from('a')], ['%d %d %i %f %i', '1.5', {}, '12px', '1.5e1x', 2n], ['%j %j', { a: 1 }, circular],
  ['%o', [1]], ['%O%c!', 'a', 'color: red'], ['%x %s %s', 1], [1, 'a', ['b']], ['a%', 1],
]) console.log(format(...values));
