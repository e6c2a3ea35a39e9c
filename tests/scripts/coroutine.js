const { check, same, throws } = require('./support/assert.js');

const log = [];

function* inner() {
  try {
    return (yield 1) + (yield 2);
  } finally {
    log.push('inner');
  }
}

function* outer() {
  yield yield* inner();
}

const sums = outer();
same([sums.next(), sums.next(10), sums.next(20)].map((result) => result.value), [1, 2, 30]);
same(sums.next(), { value: undefined, done: true });
same([...outer()], [1, 2, NaN]);
for (const _ of outer()) break;
same(log.splice(0), ['inner', 'inner', 'inner']);
same(outer().return(7), { value: 7, done: true });
throws(RangeError, () => outer().throw(new RangeError()));
const reentrant = (function* () { reentrant.next(); })();
throws(TypeError, () => reentrant.next(), 'Generator is already running');
same([...new outer.constructor('n', 'yield n; yield n * 2')(4)], [4, 8]);

async function* countdown(from) {
  try {
    while (from > 0) yield Promise.resolve(from--);
  } finally {
    log.push(await 'closed');
  }
}

async function main() {
  // Requests that are made at once are answered in order, also after the end.
  const queue = countdown(3);
  same(await Promise.all([queue.next(), queue.return(Promise.resolve(9)), queue.next()]), [
    { value: 3, done: false },
    { value: 9, done: true },
    { value: undefined, done: true },
  ]);
  same(await queue.throw('late').catch((reason) => reason), 'late');
  check((await queue.next.call({}).catch((error) => error)) instanceof TypeError);

  for await (const value of [Promise.resolve('a'), 'b']) log.push(value);
  same(log.splice(0), ['closed', 'a', 'b']);

  // A rejected element closes a synchronous iterator.
  function* rejecting() {
    try { yield Promise.reject('no'); } finally { log.push('sync'); }
  }
  try {
    for await (const _ of rejecting());
  } catch (reason) {
    log.push(reason);
  }
  same(log.splice(0), ['sync', 'no']);

  same(await Array.fromAsync(countdown(3), async (value, index) => value * index), [0, 2, 2]);
  same(await Array.fromAsync({ length: 2, 0: Promise.resolve(1), 1: 2 }), [1, 2]);
  same(await Array.fromAsync(countdown(3), () => { throw 'map'; }).catch((reason) => reason), 'map');
  same(log, ['closed', 'closed']);
}

main().catch((error) => queueMicrotask(() => { throw error; }));
