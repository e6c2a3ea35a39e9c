// What the collector does to WeakRef, FinalizationRegistry and the entries of a WeakMap.
const { check, same } = require('./support/assert.js');

const nextTurn = () => Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value;

const cleaned = [];
const registry = new FinalizationRegistry((held) => cleaned.push(held));
const survivor = {}, token = {}, metadata = new WeakMap();
const references = (() => {
  const doomed = {}, reachedByValue = {};
  // A value that refers to its own key does not keep it alive.
  metadata.set(doomed, { doomed }).set(survivor, reachedByValue);
  registry.register(doomed, 'doomed', doomed);
  registry.register(survivor, 'oldest', token);
  registry.register({}, 'middle', token);
  registry.register(survivor, 'newest', token);
  registry.register({}, 'cancelled', survivor);
  return [doomed, reachedByValue, Symbol()].map((target) => new WeakRef(target));
})();
const alive = () => references.map((reference) => reference.deref() !== undefined);
check(registry.unregister(survivor) && !registry.unregister(survivor));

gc();
same(alive(), [true, true, true]);

nextTurn().then(() => {
  gc();
  same(alive(), [false, true, false]);
  nextTurn().then(() => {
    same(cleaned.sort(), ['doomed', 'middle']);
    check(registry.unregister(token) && !registry.unregister(token));
    check(metadata.get(survivor) === references[1].deref());
  });
});
