const { check, same, throws } = require('./support/assert.js');

// Keys: indexes ascending, then names in order of addition, then symbols.
const symbol = Symbol('s');
const mixed = { b: 1, [symbol]: 2, 7: 3, a: 4, 2: 5 };
Object.defineProperty(mixed, 'hidden', { value: 6 });
same(Object.keys(mixed), ['2', '7', 'b', 'a']);
same(Object.values(mixed), [5, 3, 1, 4]);
same(Object.getOwnPropertyNames(mixed), ['2', '7', 'b', 'a', 'hidden']);
same(Object.getOwnPropertySymbols(mixed), [symbol]);
same(Reflect.ownKeys(Object.assign({}, null, mixed)), ['2', '7', 'b', 'a', symbol]);
same(Object.entries('hi'), [['0', 'h'], ['1', 'i']]);

// A getter that changes the object while it is being listed.
const shifting = { get a() { delete this.b; this.c = 30; this.d = 4; return 1; }, b: 2, c: 3 };
same(Object.entries(shifting), [['a', 1], ['c', 30]]);

same(Object.fromEntries([['x', 1], ['y', 2], ['x', 3]]), { x: 3, y: 2 });
const groups = Object.groupBy([1, 2, 3], (n) => (n % 2 ? 'odd' : 'even'));
same(Object.getPrototypeOf(groups), null);
same({ ...groups }, { odd: [1, 3], even: [2] });

// No descriptor is applied unless all are valid.
const untouched = {};
throws(TypeError, () => Object.defineProperties(untouched, { a: { value: 1 }, b: { get: 1 } }), 'Getter');
check(!Object.hasOwn(untouched, 'a'));
same(Object.getOwnPropertyDescriptors(Object.create(null, { a: { enumerable: 1 } })), {
  a: { value: undefined, writable: false, enumerable: true, configurable: false },
});

const sealed = Object.seal([1, 2]);
check(Object.isSealed(sealed) && !Object.isFrozen(sealed) && !Object.isExtensible(sealed));
check(Object.isFrozen(Object.freeze(sealed)));
throws(TypeError, () => Object.assign(sealed, [0]), "read only property '0'");

const parent = {};
const child = Object.create(parent);
parent.__defineGetter__('answer', () => 42);
same(child.__lookupGetter__('answer')(), 42);
check(parent.isPrototypeOf(child) && !child.hasOwnProperty('answer'));
throws(TypeError, () => { parent.__proto__ = child; }, 'Cyclic');
throws(TypeError, () => Object.setPrototypeOf(Object.prototype, Object.create(null)), 'Immutable');

const tagged = [null, 1, '', new Proxy([], {}), () => {}, new Error(), { [Symbol.toStringTag]: 'T' }];
same(
  tagged.map((value) => Object.prototype.toString.call(value).slice(8, -1)),
  ['Null', 'Number', 'String', 'Array', 'Function', 'Error', 'T'],
);
