// Short programs that between them use most of the language and its library. Each is the body of a
// function, and pushes what it finds to `log`.

//: objects
const a = { x: 1, y: 'two', get z() { return 3; }, [Symbol.toStringTag]: 'A' };
for (let i = 0; i < 20; i++) a['k' + i] = i;
delete a.x;
const b = Object.create(a, { own: { value: 1, enumerable: true } });
for (const key in b) log.push(key);
log.push(Object.entries({ ...a, w: 1 }).length, Object.isFrozen(Object.freeze(b)), String(a));
log.push(Object.keys(Object.getOwnPropertyDescriptors(Object.fromEntries([['p', 1], [2, 3]]))));
log.push(Object.keys(Object.groupBy([1, 2, 3], n => n % 2)), Object.setPrototypeOf({}, b).y);

//: classes
class A { #n = 1; static count = 0; static { A.count++; } #twice() { return this.#n * 2; } get n() { return this.#twice(); } }
class B extends A { field = [this.n]; constructor(...rest) { super(); this.rest = rest; } m() { return super.n; } }
for (let i = 0; i < 10; i++) log.push(new B(i, 2).m());
class List extends Array {}
log.push(List.of(1, 2).map(n => n + 1) instanceof List, B.name, A.count);

//: functions
function f(a, b = 2) { return arguments.length + a + b; }
function sloppy(a) { arguments[0] = 5; return a; }
const counters = [0, 1].map(n => () => ++n);
const { p = 1, ...others } = { q: 2, r: 3 }, [first, ...tail] = 'abc';
log.push(f.bind(null, 1)(), f.apply(null, [1, 2]), f(...[3, 4]), sloppy(1), counters[1](), p, others.r, tail);
log.push(((strings, n) => strings.raw.join(n))`a${1}b`, String(sloppy).length);

//: eval
var local = 2;
with ({ w: 3 }) log.push(eval('var added = local * w; (() => added)()'));
log.push(new Function('a', 'b', 'return [a, b, 1.5, 10n, /x/]')(1, 2), (0, eval)('typeof local'));
try { eval('let let'); } catch (error) { log.push(error.name); }

//: arrays
const a = [3, 1, 2];
for (let i = 0; i < 30; i++) a.push(i / 2);
a.unshift('s'); a.splice(2, 5, {}, []); a[2000] = 1; a.length = 12;
log.push(a.toSorted(), a.slice(5).sort((x, y) => y - x), a.concat([1], 2).flat(), a.with(0, 1).toReversed());
log.push(Array.from({ length: 3 }, (_, i) => [i]).flatMap(x => x).filter(Boolean), [...a.entries()].length);

//: strings
let text = '';
for (let i = 0; i < 12; i++) text += 'part ' + i + 'é';
log.push(text.toUpperCase(), (text + 'Ω').slice(5, 80).padStart(90, '-').normalize('NFD'), text.split(' ', 3));
log.push(text.replaceAll('part', '$&$&').length, 'ab'.repeat(3000).at(-1), [...'a😀'], 'a'.localeCompare('B'));
log.push(decodeURIComponent(encodeURIComponent(text.trim())).length, String.fromCodePoint(0x1f600), escape('é'));

//: regular expressions
const match = /(?<word>\w+) (\d+)/d.exec('item 42');
log.push(match.groups.word, match.indices[2], RegExp.$1, 'a1b2'.replace(/\d/g, n => n * 2), 'a, b'.split(/,\s*/));
log.push([...'x1y2'.matchAll(new RegExp('[a-z](\\d)', 'giu'))].map(m => m[1]), /^(?:(a)|b)*c/.test('ab'.repeat(300)));

//: JSON
const value = JSON.parse('{"a":[1,2.5,{"b":null,"3":"é\\u1234"}],"c":"text"}', (key, value) => value);
log.push(JSON.stringify(value, null, 2), JSON.stringify({ d: new Date(0), r: JSON.rawJSON('1') }, ['d', 'r']));
value.a.push(value);
try { JSON.stringify(value); } catch (error) { log.push(error.message); }

//: collections
const map = new Map(), set = new Set('hello');
for (let i = 0; i < 70; i++) map.set(i % 8 ? i : { i }, i);
for (const [key, value] of map) if (value % 3) map.delete(key);
log.push(map.size, [...set.union(new Set([1])).difference(new Set('h'))], Map.groupBy([1, 2], n => n).size);

//: weak collections
const keys = Array.from({ length: 20 }, () => ({})), weak = new WeakMap(keys.map((key, i) => [key, i]));
const registry = new FinalizationRegistry(() => {});
registry.register(keys[0], 'held', keys[1]);
log.push(weak.get(keys[13]), new WeakSet(keys).has(keys[2]), new WeakRef(keys).deref().length, registry.unregister(keys[1]));

//: promises
async function twice(n) { try { return await n * 2; } finally { log.push('finally'); } }
Promise.all([twice(1), { then: resolve => resolve(2) }]).then(all => log.push(all));
Promise.any([Promise.reject(1)]).catch(error => log.push(error.errors)).finally(() => log.push('end'));
Promise.allSettled([Promise.try(() => 1), Promise.race([2])]).then(all => log.push(all.length));

//: generators
function* count(n) { for (let i = 0; i < n; i++) yield i; yield* [7]; }
log.push(count(5).map(n => n + 1).filter(n => n % 2).drop(1).flatMap(n => [n]).toArray());
async function* ticks() { yield 1; yield* count(1); }
(async () => { for await (const tick of ticks()) log.push(tick); log.push(await Array.fromAsync(ticks())); })();

//: binary data
const buffer = new ArrayBuffer(16, { maxByteLength: 64 }), bytes = new Uint8Array(buffer);
buffer.resize(32); bytes.set([3, 2, 1]); new DataView(buffer).setBigInt64(8, -2n);
log.push(bytes.toSorted((a, b) => a - b).subarray(20), Float64Array.from(bytes).slice(0, 3), buffer.transfer(8).byteLength);
const shared = new SharedArrayBuffer(8, { maxByteLength: 32 });
shared.grow(16);
log.push(Atomics.add(new Int32Array(shared), 0, 1), Uint8Array.fromBase64('AQID').toHex());

//: numbers and dates
log.push((2n ** 200n / 3n - BigInt('123456789012345678901234567890')).toString(36), BigInt.asIntN(8, 1n << 70000n));
log.push((1234.5678).toFixed(2), (0.1).toString(3), parseFloat('1e3'), Math.hypot(3, 4), (1e6).toLocaleString());
log.push(new Date(Date.UTC(2020, 1, 29)).toISOString(), Date.parse('Jan 2 2001 UTC'), Symbol.for('s').toString());

//: proxies
const proxy = new Proxy(function () { return 1; }, { get: (_, key) => String(key), ownKeys: target => Reflect.ownKeys(target), apply: (f, _, all) => all.length });
log.push(proxy.a, proxy(1, 2), Object.getOwnPropertyNames(proxy), Reflect.construct(Date, [0], Object) instanceof Date);
const { proxy: gone, revoke } = Proxy.revocable({}, {});
revoke();
try { gone.a; } catch (error) { log.push(error.message); }

//: errors
try { null.a; } catch (error) { log.push(error.stack); }
try { (function deep() { deep(); })(); } catch (error) { log.push(error.message); }
const holder = {};
Error.captureStackTrace(holder);
log.push(holder.stack.length > 0, new AggregateError([1], 'many', { cause: 2 }).cause);
try { using resource = { [Symbol.dispose]() { throw 1; } }; throw 2; } catch (error) { log.push(error.suppressed); }

//: warm caches
const shapes = [{ a: 1 }, { b: 1, a: 2 }, { c: 1, a: 3 }, { d: 1, a: 4 }, { e: 1, a: 5 }, Object.create({ a: 6 })];
let sum = 0;
for (let i = 0; i < 60; i++) { const it = shapes[i % 6]; it.seen = i; sum += it.a + Math.abs(-1) + 'x'.length; }
log.push(sum);
