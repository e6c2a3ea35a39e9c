const { check, same, throws } = require('./support/assert.js');

same([Symbol().description, Symbol('').description, Symbol(1).toString()], [undefined, '', 'Symbol(1)']);
check(Symbol('a') !== Symbol('a'));
check(Object(Symbol.iterator) == Symbol.iterator);
throws(TypeError, () => new Symbol(), 'not a constructor');
throws(TypeError, () => Symbol.prototype.valueOf.call({}), "requires that 'this' be a Symbol");

// The registry keeps the symbols that are in use, while others come and go.
const kept = [];
for (let index = 0; index < 200; index++) {
  const symbol = Symbol.for(`key ${index}`);
  if (index % 10 === 0) kept.push(symbol);
}
kept.forEach((symbol, index) => check(Symbol.for(`key ${index * 10}`) === symbol));
same([Symbol.keyFor(kept[1]), Symbol.keyFor(Symbol('key 10'))], ['key 10', undefined]);
