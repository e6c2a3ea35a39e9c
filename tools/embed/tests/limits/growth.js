// Programs that make one built-in call, or a few, work on megabytes. They run under a limit of
// 16 MB, and may finish or run out of memory.

//: eval of many statements
eval('var x = 0;' + 'x = x * 3 + 1;'.repeat(3e5));
//: eval of many statements that fit
eval('var x = 0;' + 'x = x * 3 + 1;'.repeat(2e4));
//: eval of a long array
eval('[' + '1,'.repeat(2e6) + ']');
//: eval of holes
eval('[' + ','.repeat(4e6) + ']');
//: eval of a long chain
eval('0 && x' + '.k'.repeat(2e6));
//: eval of a long string
eval('"' + 'a'.repeat(5e6) + '\\n"');
//: eval of a long template
eval('String.raw`' + 'a'.repeat(5e6) + '`');
//: eval of a long name
try { eval('var ' + 'a'.repeat(5e6)); } catch {}
//: eval of a long number
eval('0.' + '1'.repeat(5e6));
//: eval of a long token out of place
try { eval('a ' + 'b'.repeat(5e6)); } catch {}
//: eval of many names
eval('var ' + Array.from({ length: 2e5 }, (_, i) => 'v' + i).join());
//: eval of many functions
eval('[' + '()=>0,'.repeat(5e5) + ']');
//: eval of many eager functions
eval('(function () { a.b })();'.repeat(1e5).replace(/^/, 'var a = {};'));
//: eval of a long function that is never called
eval('(() => 0, () => {' + 'a;'.repeat(2e6) + '})');
//: eval of a long function that is called late
eval('var late = () => {' + 'late.a = late;'.repeat(2e5) + '}; late')();
//: eval under many scopes of with
eval('with ({ a: 1 }) '.repeat(100) + '{' + 'a;'.repeat(2e4) + '}');
//: eval of many live registers at many yields
eval('(function* () { let ' + Array.from({ length: 3000 }, (_, i) => 'v' + i + '=1') + ';' + 'yield;'.repeat(3000) + 'return [' + Array.from({ length: 3000 }, (_, i) => 'v' + i) + '] })')();
//: eval of many exits through many finally blocks
eval('(function (a) {' + 'try {'.repeat(100) + 'if (a) return 1;'.repeat(2e4) + '} finally { a++ }'.repeat(100) + '})')();
//: eval of a long class
eval('(class {' + Array.from({ length: 1e5 }, (_, i) => '#f' + i + ';').join('') + '})');
//: eval of a long regular expression
eval('/' + '(?:a|b)'.repeat(14e4) + '/');
//: a long regular expression
new RegExp('(?:a|b)*'.repeat(1e5)).test('');
//: a regular expression of many groups
new RegExp('(a*?){2,3}'.repeat(1e4)).test('');
//: a regular expression of many short classes
new RegExp('\\S*.'.repeat(1e4), 'i').test('');
//: a regular expression of many letters
new RegExp('k*s?'.repeat(1e4), 'iu').test('');
//: a regular expression that fits
new RegExp('(?:a|b)*'.repeat(5e3)).test('');
//: a regular expression of many alternatives
new RegExp(Array.from({ length: 2e4 }, (_, i) => 'w' + i).join('|'), 'i').test('');
//: a regular expression of many classes
new RegExp(Array.from({ length: 1000 }, (_, i) => `[\\p{L}\\u{${(0xf0000 + i).toString(16)}}]`).join(''), 'u').test('');
//: a regular expression of many sets of strings
new RegExp('\\p{RGI_Emoji}'.repeat(25), 'v').test('');
//: a regular expression with a long error
try { new RegExp('a'.repeat(1e6) + '('); } catch {}
//: backtracking
/^(?:(a)|(b)|(ab))*\2!$/.exec('ab'.repeat(1e6) + 'b!');
//: replacing many matches
'ab'.repeat(1e6).replace(/(a)/g, (_, a) => a + a).replaceAll('b', '$&$&');
//: replacing many matches by the specification's steps
'ab'.repeat(3e5).replace(new (class extends RegExp {})('a', 'g'), 'c');
//: a long replacement
'a'.replace(/a/, '$&'.repeat(2e6));
//: splitting
'a,'.repeat(1e6).split(',').length + 'a,'.repeat(5e5).split(/,/).length;
//: searching for a long string
'Ω'.padEnd(3e6, 'a').indexOf('a'.repeat(2e6)); 'a'.repeat(3e6).lastIndexOf(('Ω' + 'a'.repeat(2e6)).slice(1));
//: comparing long strings
('é'.repeat(2e6) + 'a').localeCompare('é'.repeat(2e6) + 'b');
//: normalising
('a' + '\u0301\u0323'.repeat(3e5)).normalize('NFC');
//: changing case
'ßΣ'.repeat(1e6).toUpperCase().toLowerCase();
//: changing the case of one long word
'Σ'.padEnd(2e6, '\u0301').toLowerCase();
//: a long slice as a key
({})['a'.repeat(6e6).slice(1)] = 1;
//: a long string as a number
+('1'.repeat(6e6)); parseFloat('1'.repeat(6e6));
//: a long string as an integer
parseInt('1'.repeat(6e6)); parseInt('1'.repeat(6e6), 2); +('0x' + '1'.repeat(5e6));
//: a long string as a date
Date.parse('1 '.repeat(3e6)); Date.parse('a'.repeat(6e6));
//: a long string as a URI
decodeURIComponent(encodeURIComponent('é'.repeat(1e6))); unescape(escape('é'.repeat(1e6)));
//: a long string in errors
const long = 'a'.repeat(5e6), named = { [long]() { null[long]; } };
try { named[long](); } catch (error) { error.stack; }
try { Symbol(long) + ''; } catch {}
try { BigInt(long); } catch {}
//: a long specifier
import('a'.repeat(6e6)).catch(() => {});
//: a long attribute
import('a', { with: { type: 'a'.repeat(6e6) } }).catch(() => {});
//: a long stack trace
Error.stackTraceLimit = Infinity;
try { ({ ['f'.repeat(500)]() { this['f'.repeat(500)](); } })['f'.repeat(500)](); } catch (error) { error.stack; }
//: JSON with a long string
JSON.parse('"' + 'a\\n'.repeat(15e5) + '"');
//: JSON with a long number
JSON.parse('0.' + '1'.repeat(6e6));
//: JSON nested deeply
JSON.parse('['.repeat(1e6) + ']'.repeat(1e6));
//: JSON with a reviver
JSON.parse('[' + '1,'.repeat(2e5) + '1]', (key, value) => value);
//: JSON of much
JSON.stringify(new Array(3e5).fill({ a: 'text' }), null, 2);
//: sorting
Array.from({ length: 3e5 }, (_, i) => i * 7919 % 1000).sort((a, b) => a - b).sort();
//: sorting a typed array
new Float64Array(6e5).sort(); new Uint8Array(3e5).sort((a, b) => a - b);
//: copying within a buffer
const bytes = new Uint8Array(8e6); bytes.set(new Uint16Array(bytes.buffer)); bytes.copyWithin(1, 0);
//: base 64
Uint8Array.fromBase64(new Uint8Array(3e6).toBase64());
//: filling an array with a young object
new Array(18e5).fill({}).fill({});
//: joining many arrays of young objects
[].concat(...new Array(900).fill(new Array(2000).fill({})));
//: cutting a sparse array short
const sparse = []; for (let i = 0; i < 13e4; i++) sparse[i * 2000] = i; Object.keys(sparse); sparse.length = 0;
//: many arguments
for (const call of [Math.hypot, Math.max, String.fromCharCode, Array.of]) call.apply(null, new Array(1e5).fill(1));
//: too many arguments
try { Math.max.apply(null, { length: 1e6 }); } catch {}
//: many small buffers
for (const all = []; ; ) all.push(new ArrayBuffer(1));
//: many small shared buffers
for (const all = []; ; ) all.push(new SharedArrayBuffer(1));
//: many small regular expressions
for (const all = []; ; ) all.push(new RegExp('a' + all.length)), all.at(-1).test('');
//: many waiters
for (const cell = new Int32Array(new SharedArrayBuffer(4)); ; ) Atomics.waitAsync(cell, 0, 0, 1e9);
//: many jobs
for (const job = () => {}, done = Promise.resolve(); ; ) done.then(job);
//: many rejections
for (;;) Promise.reject(1);
//: many imports
for (;;) import('a');
//: many registrations
for (const registry = new FinalizationRegistry(() => {}), all = []; ; ) all.push({}), registry.register(all.at(-1), 1, all.at(-1));
//: many weak references
for (const all = []; ; ) all.push(new WeakRef(all));
//: many registered symbols
for (const all = []; ; ) all.push(Symbol.for('s' + all.length));
//: many prototypes that change at once
const base = {}, heirs = [];
for (let i = 0; i < 2e4; i++) heirs.push(Object.create(Object.create(base))), heirs[i].missing;
base.added = 1;
//: multiplying BigInts
const big = (1n << 4000000n) - 1n; big * big;
//: dividing BigInts
((1n << 24000000n) - 1n) / 12345678901234567890123n;
//: raising BigInts
3n ** 4000000n;
//: printing BigInts
(1n << 40000000n).toString(16);
//: comparing BigInts
const huge = 1n << 20000000n, all = [huge, -huge, huge + 1n]; huge < all[2]; huge > 1.5; huge == '1'; Number(huge);
//: truncating BigInts
BigInt.asUintN(24000000, -1n); BigInt.asIntN(8, 1n << 24000000n);
//: negating BigInts
let wide = 1n << 24000000n; -wide; ~wide; wide++;
//: parsing BigInts
BigInt('0x' + 'f'.repeat(3e6));
