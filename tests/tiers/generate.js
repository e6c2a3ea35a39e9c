// Prints a script of random programs: generate.js FIRST_SEED COUNT. Each program warms up on values of
// steady types, is optimized, and then meets other types, shapes and prototypes, also in mid-call.
// Every loop is bounded, and no operation doubles a string, so that each ends soon.
'use strict';

let state;
function below(bound) {
  state = (state + 0x9e3779b9) | 0;
  let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 16)) >>> 0) % bound;
}
const pick = (items) => items[below(items.length)];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const STEADY = {
  int: ['0', '1', '2', '3', '5', '7', '-1', '-4', '31', '255', '65536', '1073741823'],
  num: ['0.5', '-1.5', '2.25', '3', '1e10', '0.1'],
  str: ['"abc"', '"x"', '"12"', '"hello, " + "world".repeat(3)', '"αβγ"'],
  obj: ['new P(1, 2)', 'new A(3, 4.5)', 'new B(5, 6)', '{ x: 1, y: 2, m, g: 3 }'],
  arr: ['[1, 2, 3]', '[1.5, 2, 3, 4]', '[4, 3, 2, 1, 0, 9, 8, 7]', '[1, "b", null]'],
  typed: ['Int32', 'Uint8', 'Float64', 'Uint32', 'Int16', 'Float32', 'Uint8Clamped'].map(
    (type) => `${type}Array.of(1, -2, 3, 4, 500, 6, 7, 8)`),
  fn: ['(x) => x + 1', 'm', 'Math.abs', 'function (x) { return c0 * x; }'],
};
const SURPRISING = {
  int: ['2147483647', '-2147483648', '4294967295', '-0', '0.5', 'NaN', '"3"', 'undefined', 'null', 'true', '2n',
    '{ valueOf() { return ++c0; } }'],
  num: ['NaN', '-0', 'Infinity', '2 ** 53', '-(2 ** 63)', '1', '"1.5"', 'undefined', 'false'],
  str: ['""', '7', 'null', '"abcdefghijklmnopqrstuvwxyz".slice(3, 22)', 'new String("ab")', '[1]', 'Symbol.iterator'],
  obj: ['{ y: 1.5, x: "s", m }', 'Object.create(new P(7, 8))', 'Object.freeze(new P(1, 2))', 'new Proxy(new A(1, 2), {})',
    '{ get x() { return ++c1; }, set x(v) { c0 = 1; }, m }', 'Object.assign([1], { x: 1, y: 2, m })', 'null', '"text"', '5',
    'Object.assign(new P(1, 2), { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 })', 'Object.assign(() => 1, { x: 2, m })'],
  arr: ['[]', '[1, , 3]', 'new Array(4)', '[{ x: 1 }, [2]]', 'Object.freeze([1, 2])', '{ 0: 1, 1: 2, length: 2 }', '"abc"',
    'Int8Array.of(1, 2)', '(function () { return arguments; })(1, 2)', 'Object.assign([1, 2], { x: 1 })', 'new Set([1])',
    'new (class extends Array {})(1, 2)'],
  typed: ['new Int8Array(2)', 'Float64Array.of(NaN, -0, 1.5)', '[1, 2, 3]', 'new BigInt64Array(8)', 'new Uint16Array(0)'],
  fn: ['() => "s"', 'function () { return arguments.length; }', '(x) => { throw x; }', 'm.bind(new P(1, 1))', 'String', 'A', '3'],
};
const SORTS = Object.keys(STEADY);
const PARAMETERS = { int: 'i', num: 'd', str: 's', obj: 'o', arr: 'a', typed: 't', fn: 'f' };
const CHANGES = [
  'P.prototype.m = function (x) { return this.y - x; }', 'delete A.prototype.m', 'B.prototype.m = m',
  'Object.setPrototypeOf(B.prototype, P.prototype)', 'P.prototype = { m, g: 1.5 }', 'P.prototype.z = 4',
  'Object.defineProperty(P.prototype, "x", { get() { return 9; }, set(v) { c1 = 2; }, configurable: true })',
  'Object.defineProperty(A.prototype, "g", { value: "v" })', 'Object.setPrototypeOf(B, P)',
  'Object.defineProperty(P, Symbol.hasInstance, { value: () => true })',
  'c0 = 0', 'c0 = 2', 'c0 = 0.5', 'c1 = "c"', 'c0 = 2147483647', 'k = new B(8, 9)', 'k.x = 2.5', 'k.y = "y"', 'delete k.x', 'k.z = 1',
  'Object.freeze(k)', 'Object.setPrototypeOf(k, null)', 'shared.length = 1', 'shared[0] = 0.5', 'shared[1] = k',
  'shared[11] = 1', 'delete shared[0]', 'Object.freeze(shared)', 'f0 = () => 1.5', 'level = 2.5', 'delete globalThis.level',
];
// These have lasting effects on how the whole process compiles, so few batches have them.
const GRAVE_CHANGES = ['Array.prototype[1] = 8', 'Object.prototype[5] = 3', 'bytes.buffer.transfer()'];

// In a form, `<sort>` is an expression, and `[sort]` a variable. Nothing that grows stands right of a `+`.
const FORMS = {
  int: ['(<int> + <term>)', '(<int> - <int>)', '(<int> * <int>)', '(<int> % <int>)', '(<int> & <int>)', '(<num> | <int>)',
    '(<int> ^ <int>)', '(<int> << <int>)', '(<int> >> <int>)', '(<int> >>> <int>)', '(<int> >>> 0)', '(~<num>)', '(- <int>)',
    '((<int> + <term>) | 0)', '((<int> / <int>) | 0)', '(((<int> >>> 0) % 10) | 0)',
    '(Math.floor(<int> / c0) | 0)', '((i / c0 + <int> / c0) | 0)', '((<int> % c0 + 5) | 0)', '([int]++)', '(--[int])', '<obj>.x',
    '<obj>.x', '<obj>.g', '<obj>["x"]', '<obj>.m(<int>)', '<arr>[<index>]', '<arr>[<index>]', '<arr>.length', '<str>.length',
    '<typed>[<index>]', '<typed>.length', '<str>.charCodeAt(<index>)', '<fn>(<int>)', '<fn>.call(<obj>, <int>)',
    'Math.abs(<int>)', 'Math.min(<int>, <int>)', 'Math.floor(<num>)', 'Math.imul(<int>, <int>)', 'Math.clz32(<int>)',
    '(<test> ? <int> : <int>)', '(<any> ?? <int>)', '(+ <test>)', 'sum(<int>, <num>)', 'forward(<int>, <int>)',
    'rest(<int>, <any>)', '<call>', '<call>', '<call>', '(tick(), <int>)', '<arr>.reduce((x, y) => x - y, <int>)',
    '<arr>.findIndex((x) => x === [int])', 'bytes[<index>]', 'level', '(() => <int>)()'],
  term: ['i', '1', '2147483640', '(<int> * 3)', '(<int> | 0)', '(<int> - <int>)'],
  index: ['0', '1', '(<int> & 1)', '(<int> & 7)', '[int]'],
  num: ['<int>', '(<num> + d)', '(<num> - <num>)', '(<num> * <num>)', '(<num> / <num>)', '(<int> / <int>)', '(<num> % <num>)',
    '(- <num>)', '(<num> ** 2)', 'Math.sqrt(<num>)', 'Math.round(<num>)', 'Math.max(<num>, <num>)', 'Math.fround(<num>)',
    'Math.ceil(<num>)', 'Math.trunc(<num>)', 'Math.abs(<num>)', '<obj>.y', '<obj>?.z', '(<test> ? <num> : <int>)'],
  str: ['(<str> + "z")', '(<str> + <term>)', '`${<num>}:`', '<str>[<index>]', '<str>.charAt(<index>)', '(typeof <any>)',
    'String.fromCharCode(<int>)', '(<test> ? <str> : "no")'],
  obj: ['new P(<int>, <num>)', 'new A(<int>, <num>)', 'new B(<int>, <int>)', '({ x: <int>, y: <num>, m })',
    '({ x: <int>, y: <obj> }).y', '(<test> ? <obj> : <obj>)', '[<obj>, <int>][0]'],
  arr: ['[<int>, <int>]', '[<num>, <int>, <any>]', '[1, 2, 3]', '[<int>, , 2]', '<arr>.map((x) => x * <int>)',
    '<arr>.filter((x) => x > <int>)', 'new Array(<int> & 3)'],
  typed: ['[typed]'],
  fn: ['((x) => x - <int>)', '((x) => ([int] = x | 0))', '(<test> ? <fn> : m)'],
  test: ['(<int> < <int>)', '(<num> >= <num>)', '(<int> === <int>)', '(<any> === <any>)', '(<any> == <any>)', '(<str> < <str>)',
    '(<str> === <str>)', '((<int> >>> 0) > (<int> >>> 0))', '(!<any>)', '(<any> == null)', '(<test> && <any>)', '(<any> || <test>)',
    '(typeof <any> === "object")', '(typeof <any> === "number")', '(<obj> instanceof P)', '(<any> instanceof A)',
    '("x" in <obj>)', 'Array.isArray(<any>)', '<arr>.some((x) => x > <int>)'],
  any: ['<int>', '<num>', '<str>', '<obj>', '<arr>', '<test>', 'undefined', 'null'],
};
const SIMPLE_STATEMENTS = [
  '[int] = <int>;', '[int] = <int>;', '[int] += <term>;', '[num] = <num>;', '[num] *= <num>;', '[str] = <str>;', '[obj] = <obj>;',
  '[arr] = <arr>;', '<obj>.x = <int>;', '[obj].x = <int>;', '[obj].y = <num>;', '[obj].z = <any>;', '[obj].g = <int>;', '[obj].x++;',
  '[arr][<int> & 1] = <int>;', '[arr][<int> & 7] = <num>;', '[arr][0] = <any>;', '<typed>[<index>] = <num>;', 'bytes[<index>] = <int>;',
  'append([arr], <int>);', 'note([arr].pop());', 'c0 = <int>;', 'level = <int>;', 'note(<any>);', 'note(<num>);', 'tick();',
  '[[int], [num]] = <arr>;', '({ x: [int], y: [num] = 1 } = <obj>);', 'if (<test>) return <int>;', 'if (<test> && <test>) throw <int>;',
];
const COMPOUND_STATEMENTS = [
  'if (<test>) { <block> } else { <block> }', 'if (<test>) { <block> }',
  'for (let n = 0; n < 3; n++) { [int] += n; <block> }',
  'for (let n = 0; n < 2; n++) { <block> if (<test>) continue; note((() => n)()); }',
  'for (let n = 0, list = <arr>; n < list.length && n < 4; n++) { [num] -= list[n]; <block> }',
  'for (let n = 3; n > 0; n--) { t[n] = <int>; if (<test>) break; <block> }',
  '{ let n = 0; do { <block> } while (++n < 3 && <test>); }',
  '{ let n = 0; for (const item of <arr>) { [num] = item; <block> if (++n > 3) break; } }',
  '{ let n = 0; for (const key in <obj>) { note(key); <block> if (++n > 1) break; } }',
  '<arr>.slice(0, 3).forEach((item) => { note(item); <block> });',
  'switch (<int> & 3) { case 0: <block> case 1: [int]++; break; case 2: <block> break; case 4: case 5: default: [int]--; }',
  'try { <block> <block> } catch (error) { note(error); <block> }', 'try { <block> } finally { [int]++; }',
  '{ const pair = { x: <int>, y: <num> }; <block> pair.x -= <int>; [num] = pair.x * pair.y; }',
];
const VARIABLES = { int: ['i0', 'i1'], num: ['d0'], str: ['s0'], obj: ['o0'], arr: ['a0'], typed: ['t'] };
const OUTER = { int: ['c0', 'c1'], obj: ['k'], arr: ['shared'] };

function leaf(sort) {
  if (sort === 'call') return 'i';
  if (!SORTS.includes(sort)) return { term: 'i', index: pick(['0', '1', 'i0']), test: '(i0 < i)', any: leaf(pick(SORTS.slice(0, 5))) }[sort];
  const literals = sort === 'int' || sort === 'num' ? [`(${pick(STEADY[sort])})`] : [];
  return pick([PARAMETERS[sort], ...(VARIABLES[sort] ?? []), ...(OUTER[sort] ?? []), ...literals]);
}

// `callable` functions come before the one that is being written.
function expand(form, depth, callable) {
  return form.replace(/<(\w+)>|\[(int|num|str|obj|arr|typed)\]/g, (_, sort, variable) => {
    if (variable) return pick(VARIABLES[variable]);
    if (sort === 'block') return statement(depth - 1, callable);
    if (sort === 'call' && callable > 0) {
      return `f${below(callable)}(${SORTS.map((it) => expand(`<${it}>`, below(2), 0)).join(', ')})`;
    }
    const isLeaf = depth <= 0 || sort === 'call' || (SORTS.includes(sort) && below(sort === 'int' ? 4 : 2) === 0);
    return isLeaf ? leaf(sort) : expand(pick(FORMS[sort]), depth - 1, callable);
  });
}

function statement(depth, callable) {
  const isCompound = depth > 0 && below(2) === 0;
  return isCompound ? expand(pick(COMPOUND_STATEMENTS), depth, callable) : expand(pick(SIMPLE_STATEMENTS), 2, callable);
}

function declaration(index, statements) {
  return `function f${index}(i, d, s, o, a, t, f) {
    let i0 = i, i1 = 1, d0 = d, s0 = s, o0 = o, a0 = a;
    ${times(statements, () => statement(2, index)).join('\n    ')}
    ${expand(pick(['return <int>;', 'return i0 - i1 - d0;', 'note(o0); note(d0); return i0;', 'note(a0); note(s0); return <call>;']), 2, index)}
  }`;
}

function program(seed) {
  state = Math.imul(seed, 0x2545f491);
  const values = SORTS.map((sort) => pick(STEADY[sort]));
  const phase = () => {
    const index = below(SORTS.length);
    const surprise = values.with(index, pick(pick([SURPRISING, SURPRISING, STEADY])[SORTS[index]]));
    const change = below(1500) === 0 ? pick(GRAVE_CHANGES) : pick(CHANGES);
    return `[() => [${surprise.join(', ')}], ${below(4)}, () => { ${change}; }]`;
  };
  return `run(${seed}, function () {
  ${pick(['', '"use strict";'])}
  function m(x) { return x * 2; }
  function P(x, y) { this.x = x; this.y = y; }
  P.prototype.m = function (x) { return this.x - x; };
  P.prototype.g = 2;
  class A {
    constructor(x, y) { this.x = x; this.y = y; }
    m(x) { return this.y * x; }
    get g() { return this.x - 1; }
    set g(value) { this.y = value; }
  }
  class B extends A { #z = 1; m(x) { return super.m(x) - this.#z++; } }
  let c0 = 1, c1 = 2, k = new P(3, 4), shared = [5, 6, 7];
  const bytes = new Uint8Array(8);
  ${declaration(0, below(2))}
  ${declaration(1, 1 + below(3))}
  return { functions: [f1, f0, m, P, P.prototype.m, A, A.prototype.m, B, B.prototype.m],
    steady: () => [${values.join(', ')}],
    phases: [${times(2, phase).join(',\n      ')}] };
});`;
}

const [first, count] = process.argv.slice(2).map(Number);
console.log(require('node:fs').readFileSync(`${__dirname}/prelude.js`, 'utf8'));
for (let seed = first; seed < first + count; seed++) console.log(program(seed));
