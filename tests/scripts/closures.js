const { check, same, throws } = require('./support/assert.js');

// Closures share a variable, and each call has its own.
function counter() {
  let count = 0;
  return { up: () => ++count, get: () => count };
}
const [first, second] = [counter(), counter()];
first.up();
first.up();
second.up();
same([first.get(), second.get()], [2, 1]);

// A loop's `let` is fresh at each turn, and its `var` is not.
const fresh = [];
const shared = [];
for (let i = 0; i < 3; i++) fresh.push(() => i);
for (var j = 0; j < 3; j++) shared.push(() => j);
same(fresh.map((f) => f()), [0, 1, 2]);
same(shared.map((f) => f()), [3, 3, 3]);

// Functions are hoisted, and lexical bindings are not.
same(hoisted(), 'up');
function hoisted() { return 'up'; }
const early = () => late;
throws(ReferenceError, early, "Cannot access 'late' before initialization");
const late = 1;
same(early(), 1);
throws(TypeError, () => { late = 2; }, 'constant');

// Arrows see the `this` and `arguments` around them.
function outer() { return () => [this.name, arguments[0]]; }
same(outer.call({ name: 'n' }, 7).call({ name: 'other' }, 8), ['n', 7]);

// Sloppy `arguments` aliases the parameters.
same((function (a) { arguments[0] = 2; return a; })(1), 2);
same((function (a) { 'use strict'; arguments[0] = 2; return a; })(1), 1);

// Default values have a scope of their own.
same((function (a, read = () => a) { var a = 2; return [a, read()]; })(1), [2, 1]);

// `eval` and `with` reach variables by name.
same((function () { eval('var made = 5'); return (() => made)(); })(), 5);
with ({ late: 'shadowed' }) same((() => late)(), 'shadowed');
check((function self() { self = null; return typeof self === 'function'; })());
