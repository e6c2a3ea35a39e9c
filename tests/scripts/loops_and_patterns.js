const { check, same, throws } = require('./support/assert.js');

function keysOf(object, visit = () => {}) {
  const keys = [];
  for (const key in object) {
    keys.push(key);
    visit(object);
  }
  return keys;
}

// Indices come first, then names in order of addition, then what is inherited and not shadowed.
same(keysOf({ __proto__: { z: 0, b: 0 }, b: 0, 2: 0, a: 0, 1: 0 }), ['1', '2', 'b', 'a', 'z']);
same(keysOf({ a: 0, b: 0, c: 0 }, (object) => delete object.b), ['a', 'c']);
same([keysOf([1, , 3]), keysOf('ab'), keysOf(null)], [['0', '2'], ['0', '1'], []]);

// `for…of` follows an array as it grows, and a string by code points.
const queue = [1];
for (const item of queue) if (item < 4) queue.push(item + 1);
same(queue, [1, 2, 3, 4]);
same([...'a😀'], ['a', '😀']);

// Leaving early closes the iterator, and running to the end does not.
let closed = 0;
const upTo = (last, next = 0) => ({
  [Symbol.iterator]() { return this; },
  next: () => ({ value: ++next, done: next > last }),
  return: () => (closed++, {}),
});
for (const _ of upTo(2));
same(closed, 0);
outer: for (const _ of upTo(2)) for (const _ of upTo(2)) continue outer;
same(closed, 2);
throws(Error, () => { for (const _ of upTo(2)) throw new Error('out'); }, 'out');
same(closed, 3);
throws(TypeError, () => { for (const _ of {}); }, 'is not iterable');

// Destructuring
const [one, , three = 0, ...others] = upTo(5);
same([one, three, others], [1, 3, [4, 5]]);
const [only] = upTo(5);
check(only === 1 && closed === 4);
const { a: { b = 'default' } = {}, ['c' + 1]: computed, ...rest } = { c1: null, d: 4, e: 5 };
same([b, computed, rest], ['default', null, { d: 4, e: 5 }]);
const pair = { left: 1, right: 2 };
[pair.left, pair.right] = [pair.right, pair.left];
same(pair, { left: 2, right: 1 });
same((({ x }, [y] = [x + 1], ...more) => [x, y, more])({ x: 1 }, undefined, 3), [1, 2, [3]]);
throws(TypeError, () => { const { x } = undefined; }, 'undefined');
