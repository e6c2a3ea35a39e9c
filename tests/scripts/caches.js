// Each case warms a site up, changes what its cache relied on, and asks again.
const { check, same, throws } = require('./support/assert.js');

function warm(run) {
  let result;
  for (let turn = 0; turn < 30; turn++) result = run();
  return result;
}

{
  const base = { greet: 1 }, middle = Object.create(base), object = Object.create(middle);
  const read = () => object.greet;
  same(warm(read), 1);
  base.greet = 2;
  same(warm(read), 2);
  middle.greet = 3;
  same(warm(read), 3);
  Object.defineProperty(middle, 'greet', { get: () => 4 });
  same(warm(read), 4);
  delete middle.greet;
  same(warm(read), 2);
  Object.setPrototypeOf(middle, { greet: 5 });
  same(warm(read), 5);
  Object.setPrototypeOf(middle, null);
  same(warm(read), undefined);
  for (let index = 0; index < 20; index++) middle['filler' + index] = index;
  middle.greet = 6;
  same(warm(read), 6);
}

{
  function Point() {}
  const add = () => { const point = new Point(); point.x = 1; return point; };
  same(Object.keys(warm(add)), ['x']);
  let seen = 0;
  Object.defineProperty(Point.prototype, 'x', { set(value) { seen += value; }, configurable: true });
  same(Object.keys(warm(add)), []);
  same(seen, 30);
  Object.defineProperty(Point.prototype, 'x', { value: 7, writable: false });
  same(warm(add).x, 7);
}

{
  const write = (object) => { 'use strict'; object.x = 2; };
  warm(() => write({ x: 1 }));
  throws(TypeError, () => write(Object.freeze({ x: 1 })), 'read only');
  throws(TypeError, () => write(Object.preventExtensions({})), 'not extensible');
}

{
  const objects = [{ v: 0 }, { a: 0, v: 1 }, { b: 0, v: 2 }, { c: 0, v: 3 }, { d: 0, v: 4 }, Object.assign([1], { v: 5 })];
  const read = (object) => object.v;
  for (let count = 1; count <= objects.length; count++) {
    same(warm(() => objects.slice(0, count).map(read)), [0, 1, 2, 3, 4, 5].slice(0, count));
  }
  const length = (value) => value.length;
  same(warm(() => ['abc', [1], { length: 9 }, length].map(length)), [3, 1, 9, 1]);
}

{
  globalThis.shared = 1;
  const read = () => shared;
  same(warm(read), 1);
  globalThis.shared = 2;
  same(warm(read), 2);
  require('node:vm').runInThisContext('let shared = 3;');
  same(warm(read), 3);
  globalThis.passing = 1;
  const passes = () => passing;
  warm(passes);
  delete globalThis.passing;
  throws(ReferenceError, passes, 'passing is not defined');
}

{
  function Animal() {}
  const pet = new Animal(), test = (value) => value instanceof Animal;
  check(warm(() => test(pet)));
  check(test(new Proxy({}, { getPrototypeOf: () => Animal.prototype })));
  check(!test(1) && !test('text'));
  Animal.prototype = {};
  check(!warm(() => test(pet)));
  Object.defineProperty(Animal, Symbol.hasInstance, { value: () => true });
  check(warm(() => test(pet)));
}

{
  const store = (array, index, value) => { array[index] = value; return array; };
  warm(() => store([1, 2], 1, 3));
  same(warm(() => store([1, 2], 1, 0.5)), [1, 0.5]);
  same(warm(() => store([1, 2], 2, 'x')), [1, 2, 'x']);
  same(store([1], -1, 2)[-1], 2);

  const holey = [0, , 2], read = (index) => holey[index];
  same(warm(() => read(1)), undefined);
  let trapped;
  Object.defineProperty(Array.prototype, 1, { get: () => 'inherited', set(value) { trapped = value; }, configurable: true });
  const inherited = read(1);
  store(holey, 1, 'stored');
  delete Array.prototype[1];
  same([inherited, trapped, 1 in holey], ['inherited', 'stored', false]);
}

{
  const top = { depth: 'top' };
  let bottom = top;
  for (let link = 0; link < 300; link++) (bottom = Object.create(bottom)).missing;
  const read = () => bottom.late;
  same(warm(read), undefined);
  top.late = 1;
  same(warm(read), 1);
}

{
  // The shape that a store leads to dies, and then the site copies that entry to make room for another.
  function Spacious() {}
  function mark(object) { object.marked = true; }
  function markSome() { for (let turn = 0; turn < 30; turn++) mark(new Spacious()); }
  // This keeps room for a property inside the object.
  warm(() => { new Spacious().other = 1; });
  markSome();
  gc();
  const other = { marked: false };
  for (let turn = 0; turn < 5000; turn++) mark(other);
  const late = new Spacious();
  mark(late);
  same(Object.entries(late), [['marked', true]]);
}
