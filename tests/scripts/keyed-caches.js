// A keyed site that has cached one name still gives the right answer for any key and receiver.
const { same, throws } = require('./support/assert.js');

const often = body => { for (let i = 0; i < 20; i++) body(i); };

const symbol = Symbol('s'), load = (o, k) => o[k], store = (o, k, v) => { o[k] = v; };
const parent = { inherited: 1 }, child = Object.assign(Object.create(parent), { [symbol]: 2, own: 3 });
often(() => same(load(child, symbol), 2));
same([load(child, 'own'), load(child, 'o' + 'wn'.slice(0)), load({}, symbol), load([7], 0), load([7], '0')], [3, 3, undefined, 7, 7]);
often(i => { const o = { a: 0 }; store(o, 'b', i); same(o, { a: 0, b: i }); });
often(i => { const o = { a: 0 }; store(o, 'c', i); same(o, { a: 0, c: i }); });

const inherited = (o, k) => o[k];
often(() => same(inherited(child, 'inherited'), 1));
Object.defineProperty(parent, 'inherited', { get: () => 4 });
often(() => same(inherited(child, 'inherited'), 4));

// A definition passes a setter by, and an assignment to the same name does not.
const define = k => ({ __proto__: setter, [k]: 1 }), assign = (o, k) => { o[k] = 1; return o; };
const setter = { set x(_) {} };
often(() => same([Object.hasOwn(define('x'), 'x'), Object.hasOwn(assign({ __proto__: setter }, 'x'), 'x')], [true, false]));

// Each evaluation of a class has private names of its own, and all share their sites.
class Passing { constructor(o) { return o; } }
const makeClass = () => class extends Passing {
  #count = 0;
  #double() { return 2 * this.#count; }
  static bump(o) { o.#count++; return o.#double(); }
  static reset(o) { o.#count = 0; }
};
const [A, B] = [makeClass(), makeClass()];
const dictionary = () => { const o = { a: 1, b: 2 }; delete o.a; return o; };
const prototype = () => Object.getPrototypeOf(Object.create({}));
for (const make of [() => ({}), dictionary, prototype, () => new Proxy({}, {}), () => [1]]) {
  often(() => { const o = new A(make()); same([A.bump(o), A.bump(o)], [2, 4]); });
  const marked = new A(make());
  throws(TypeError, () => new A(marked));
  for (const stranger of [make(), new B(make()), Object.create(marked), 1]) {
    throws(TypeError, () => A.bump(stranger));
    throws(TypeError, () => A.reset(stranger));
  }
  same([A.bump(Object.freeze(marked)), B.bump(new B(make()))], [2, 2]);
}
