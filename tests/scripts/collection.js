// Map, Set, WeakMap and WeakSet, mostly against naive models.
const { check, same, throws } = require('./support/assert.js');

let seed = 1;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 8) % limit;

// Keys are equal by SameValueZero, however they are represented.
const long = 'a string that is long enough to be concatenated lazily';
for (const filler of [0, 20]) {
  const map = new Map(Array.from({ length: filler }, (_, index) => [`filler ${index}`, index]));
  const symbol = Symbol();
  const pairs = [
    [-0, 0], [NaN, 0 / 0], [3, 1.5 * 2], [2 ** 40, 2 ** 39 * 2], [2n ** 70n, 4n ** 35n],
    [-(2n ** 70n), -(4n ** 35n)], [long + long, long.repeat(2)], [symbol, symbol], [map, map],
    [null, null], [undefined, undefined], [true, true], [false, false], ['3', String(3)], [3n, 3n],
  ];
  pairs.forEach(([key], index) => map.set(key, index));
  same(pairs.map(([, key]) => map.get(key)), pairs.map((_, index) => index));
  same([...map.keys()][filler], 0);
  check(!map.has({}) && !map.delete({}));
}

// The specification's own structure: a list in which deletion leaves a hole for ever.
class Model {
  keys = [];
  values = [];
  places = [];
  size = 0;
  set(key, value) {
    if (this.places[key] === undefined) {
      this.places[key] = this.keys.push(key) - 1;
      this.size++;
    }
    this.values[key] = value;
  }
  delete(key) {
    if (this.places[key] === undefined) return false;
    this.keys[this.places[key]] = this.places[key] = this.values[key] = undefined;
    this.size--;
    return true;
  }
  clear() {
    for (let place = 0; place < this.keys.length; place++) {
      if (this.keys[place] !== undefined) this.delete(this.keys[place]);
    }
  }
  next(cursor) {
    while (cursor.place < this.keys.length) {
      const key = this.keys[cursor.place++];
      if (key !== undefined) return key;
    }
  }
}

// Each phase is a number of steps, a range of keys, and the percentage of insertions. Together they
// cross every change of representation in both directions, with iterators open throughout.
const PHASES = [
  [400, 6, 50], [600, 20, 50], [6000, 5000, 95], [12000, 5000, 40], [20000, 5000, 3],
  [4000, 3000, 90], [30000, 3000, 0], [400, 20, 60], [1500, 1500, 90],
];
const map = new Map(), set = new Set(), model = new Model();
const open = () => ({ place: 0, ofMap: map.keys(), ofSet: set.values() });
const cursors = [open(), open(), open()];
for (const [steps, range, insertions] of PHASES) {
  for (let step = 0; step < steps; step++) {
    const key = random(range);
    if (random(100) < insertions) {
      model.set(key, step);
      map.set(key, step);
      set.add(key);
    } else {
      const expected = model.delete(key);
      check(map.delete(key) === expected && set.delete(key) === expected);
    }
    const probe = random(range);
    check(map.get(probe) === model.values[probe] && map.size === model.size);
    check(set.has(probe) === (model.places[probe] !== undefined) && set.size === model.size);
    if (random(range < 100 ? 4 : 100) === 0) {
      const which = random(cursors.length), cursor = cursors[which], expected = model.next(cursor);
      check(cursor.ofMap.next().value === expected && cursor.ofSet.next().value === expected);
      if (expected === undefined) cursors[which] = open();
    }
    if (range === 1500 && step === 1000) [map, set, model].forEach((each) => each.clear());
  }
  const cursor = { place: 0 };
  map.forEach((value, key) => check(key === model.next(cursor) && value === model.values[key]));
  same(model.next(cursor), undefined);
}

// A queue that is consumed while it is iterated.
const queue = new Set(Array.from({ length: 1200 }, (_, index) => index));
let expected = 0;
for (const item of queue) {
  check(item === expected++ && queue.delete(item));
  if (item < 3000) queue.add(item + 1200);
}
same([expected, queue.size], [4200, 0]);

same([...Map.groupBy([1, 2, 3, 4], (value) => value % 2)], [[1, [1, 3]], [0, [2, 4]]]);
const cache = new Map();
same([cache.getOrInsert('a', 1), cache.getOrInsert('a', 2)], [1, 1]);
same([cache.getOrInsertComputed(-0, (key) => (cache.set(key, 'lost'), key)), cache.get(0)], [0, 0]);
throws(TypeError, () => Map.prototype.get.call(set), 'incompatible receiver');
throws(TypeError, () => new Map([1]), 'Iterator value 1 is not an entry object');

const left = new Set([1, 2, 3]), right = new Map([[4, 0], [3, 0]]);
same([...left.union(right)], [1, 2, 3, 4]);
same([...left.intersection(right)], [3]);
same([...left.difference(right)], [1, 2]);
same([...left.symmetricDifference(right)], [1, 2, 4]);
check(!left.isSubsetOf(right) && !left.isDisjointFrom(right) && left.isSupersetOf(new Set([2])));

// Enough weak keys to split a table twice.
const keys = Array.from({ length: 1500 }, (_, index) => (index % 50 ? {} : Symbol()));
const weakMap = new WeakMap(), weakSet = new WeakSet(), values = keys.map(() => undefined);
for (let step = 0; step < 12000; step++) {
  const index = random(keys.length), key = keys[index], isPresent = values[index] !== undefined;
  check(weakMap.get(key) === values[index] && weakSet.has(key) === isPresent);
  if (random(10) > 0) {
    weakMap.set(key, (values[index] = step));
    weakSet.add(key);
  } else {
    values[index] = undefined;
    check(weakMap.delete(key) === isPresent && weakSet.delete(key) === isPresent);
  }
}
check(!weakMap.has(null) && !weakMap.has(undefined) && !weakMap.delete(1));
throws(TypeError, () => weakMap.set(Symbol.for('registered'), 1), 'Invalid value used as weak map key');
