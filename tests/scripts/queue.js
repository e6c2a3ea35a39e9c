// An array that is used as a queue behaves as a plain array-like object does.
const { same } = require('./support/assert.js');

let seed = 1;
const random = n => (seed = seed * 48271 % 2147483647) % n;
const value = () => [random(100), random(100) + 0.5, 'text'][random(3)];
const call = (target, method, ...args) => Array.prototype[method].apply(target, args);
const text = it => JSON.stringify(Array.isArray(it) ? it : it?.length >= 0 && typeof it === 'object' ? Array.from(it) : it);

function queue(length, makeValue = i => i) {
  const array = Array.from({ length: length + 6 }, (_, i) => makeValue(i));
  for (let i = 0; i < 6; i++) array.shift();
  return array;
}

const atTheEnds = [
  () => ['shift'], () => ['shift'], () => ['pop'], () => ['push', value()], () => ['push', value(), value()],
  () => ['unshift', value()], () => ['splice', 0, random(4), value(), value()], () => ['at', random(9) - 4],
];
const real = queue(70), model = { ...real, length: real.length };
for (let turn = 0; turn < 120; turn++) {
  const [method, ...args] = atTheEnds[random(atTheEnds.length)]();
  same(text(call(real, method, ...args)), text(call(model, method, ...args)));
}
same(text(real), text(model));

const others = [
  a => a[3], a => a[a.length], a => a[5] = 'x', a => a[a.length] = 'x', a => a[a.length + 2] = 'x', a => a[5000] = 1,
  a => delete a[1] && 1 in a, a => a.length = 20, a => a.length = 100, a => Object.keys(a), a => a.splice(9, 2),
  a => a.splice(0, 60), a => a.unshift(...a), a => a.reverse(), a => a.sort(), a => a.concat(a), a => [...a],
  a => a.reduce((sum, _, i) => sum + a[i]), a => (a.name = 'n', new Set([a]).has(a) && a.name),
  a => Object.isFrozen(Object.freeze(a)), a => Object.defineProperty(a, 2, { enumerable: false }),
  a => Object.create(a)[4],
];
for (const operation of others) {
  const queued = queue(64), plain = Array.from({ length: 64 }, (_, i) => i + 6);
  const after = a => [operation(a), Object.isFrozen(a) || a.length > 200 || a.shift(), a.length, a.slice(0, 140), a.name];
  same(text(after(queued)), text(after(plain)));
}

// What has left a queue is not kept alive by it.
const objects = queue(64, i => ({ i })), departed = new WeakRef(objects.shift());
setTimeout(() => {
  gc();
  same(departed.deref(), undefined);
  same(objects[0].i, 7);
});
