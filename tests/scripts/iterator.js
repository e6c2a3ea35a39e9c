// Iterator and its helpers.
const { check, same, throws } = require('./support/assert.js');

const closed = [];
function count(name, limit = Infinity) {
  let value = 0;
  return Iterator.from({
    next: () => ({ done: value >= limit, value: value++ }),
    return: () => (closed.push(name), {}),
  });
}
const takeClosed = () => closed.splice(0);

same(count('a').drop(1).filter((n) => n % 2).map((n, index) => n * index).take(3).toArray(), [0, 3, 10]);
same(takeClosed(), ['a']);
same([...count('a', 3).flatMap((n) => count('b', n))], [0, 0, 1]);
same([...count('a', 5).chunks(2)], [[0, 1], [2, 3], [4]]);
same([...count('a', 4).windows(3)], [[0, 1, 2], [1, 2, 3]]);
same([...count('a', 2).windows(3, 'allow-partial')], [[0, 1]]);
same(count('a', 4).reduce((sum, n) => sum + n), 6);
same([1, null, 2].values().join('-'), '1--2');
same([...Iterator.concat([1], new Set([2]), [])], [1, 2]);
same(takeClosed(), []);

check(count('some').some((n) => n > 2) && !count('every').every((n) => n < 2));
check(count('find').find((n) => n > 2) === 3 && count('includes').includes(4, 2));
throws(RangeError, () => count('invalid').take(-1));
count('disposed')[Symbol.dispose]();
same(takeClosed(), ['some', 'every', 'find', 'includes', 'invalid', 'disposed']);

const nested = count('outer').flatMap(() => count('inner'));
nested.next();
same([nested.return(), nested.next().done], [{ value: undefined, done: true }, true]);
same(takeClosed(), ['inner', 'outer']);

const reentered = count('reentered').map(() => reentered.next());
throws(TypeError, () => reentered.next(), 'already running');
same([takeClosed(), reentered.next().done], [['reentered'], true]);

same([...Iterator.zip([count('a'), count('b', 1), count('c')])], [[0, 0, 0]]);
same(takeClosed(), ['c', 'a']);
same([...Iterator.zip([[1], [2, 3]], { mode: 'longest', padding: [0] })], [[1, 2], [0, 3]]);
throws(TypeError, () => [...Iterator.zip([[], count('longer')], { mode: 'strict' })]);
same(takeClosed(), ['longer']);
same(Iterator.zipKeyed({ x: [1], y: [2] }).map(Object.entries).toArray(), [[['x', 1], ['y', 2]]]);

throws(TypeError, () => new Iterator(), 'Abstract class');
check(new (class extends Iterator {})() instanceof Iterator);
