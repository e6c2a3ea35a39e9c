const { check, same, throws } = require('./support/assert.js');

const reasonOf = (promise) => promise.then(() => check(false, 'it was fulfilled'), (reason) => reason);

throws(TypeError, () => Promise(() => {}), "without 'new'");
throws(TypeError, () => new Promise(1), 'Promise resolver 1 is not a function');

async function main() {
  // Reactions run in order, and following a promise takes two more turns than a plain value.
  const log = [];
  const { promise: gate, resolve: open } = Promise.withResolvers();
  for (const name of ['a', 'b', 'c']) gate.then(() => log.push(name));
  const follower = new Promise((resolve) => resolve(gate)).then(() => log.push('follower'));
  open();
  gate.then().then(() => log.push('second')).then(() => log.push('third'));
  await follower;
  same(log, ['a', 'b', 'c', 'second', 'follower', 'third']);

  // The queue keeps its order while it wraps around and grows.
  const order = [];
  const numbers = Array.from({ length: 50 }, (_, index) => index);
  await Promise.all(numbers.map((number) => gate.then(() => order.push(number))));
  same(order, numbers);

  same(await new Promise((resolve, reject) => (resolve(1), reject(2), resolve(3))), 1);
  same(await { then: (resolve) => resolve({ then: (inner) => inner('deep') }) }, 'deep');
  same(await reasonOf(Promise.resolve({ get then() { throw 'getter'; } })), 'getter');
  const cycle = gate.then(() => cycle);
  check((await reasonOf(cycle)).message.includes('Chaining cycle'));

  same(await Promise.resolve(1).finally(() => 2), 1);
  same(await reasonOf(Promise.reject(1).finally(() => Promise.reject(2))), 2);
  same(await Promise.try((a, b) => a + b, 1, 2), 3);
  same(await reasonOf(Promise.try(() => { throw 4; })), 4);

  same(await Promise.all([1, Promise.resolve(2)]), [1, 2]);
  same(await Promise.race([new Promise(() => {}), 5]), 5);
  same(await Promise.any([Promise.reject(1), 2]), 2);
  same((await reasonOf(Promise.any([Promise.reject(1), Promise.reject(2)]))).errors, [1, 2]);
  same(await Promise.allSettled([1, Promise.reject(2)]), [
    { status: 'fulfilled', value: 1 },
    { status: 'rejected', reason: 2 },
  ]);

  class Tracked extends Promise {}
  check(Tracked.resolve().then() instanceof Tracked);
  same(await Tracked.all([Tracked.resolve(1)]), [1]);
}

main().catch((error) => queueMicrotask(() => { throw error; }));
