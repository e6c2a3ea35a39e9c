const { check, same, throws } = require('./support/assert.js');

const log = [];
const resource = (name) => ({ [Symbol.dispose]: () => log.push(name) });
const failing = (error) => () => { throw error; };

{
  using first = resource('first'), absent = null;
  const stack = new DisposableStack();
  stack.use(resource('used'));
  stack.adopt('adopted', (value) => log.push(value));
  stack.defer(() => log.push('deferred'));
  using moved = stack.move();
  check(stack.disposed && !moved.disposed);
  throws(ReferenceError, () => stack.use(first), 'already-disposed');
}
same(log.splice(0), ['deferred', 'adopted', 'used', 'first']);
throws(TypeError, () => { using plain = {}; }, 'is not a function');

const broken = new DisposableStack();
broken.defer(failing('later'));
broken.defer(failing('earlier'));
throws(SuppressedError, () => broken.dispose());
broken.dispose();

async function main() {
  {
    await using stack = new AsyncDisposableStack();
    stack.use(resource('sync'));
    stack.use({ async [Symbol.asyncDispose]() { log.push(await 'async'); } });
    stack.use(null);
  }
  same(log, ['async', 'sync']);

  const stack = new AsyncDisposableStack();
  stack.defer(() => Promise.reject('later'));
  stack.defer(failing('earlier'));
  const { error, suppressed } = await stack.disposeAsync().catch((reason) => reason);
  same([error, suppressed], ['later', 'earlier']);
}

main().catch((error) => queueMicrotask(() => { throw error; }));
