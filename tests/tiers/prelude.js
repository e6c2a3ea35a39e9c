// Runs the programs that generate.js prints after it, and prints a line for each: its seed, and a hash
// of all that it computed. With the argument `show`, it prints each value too.

const shows = process.argv.includes('show');
const [double, halves] = ((buffer) => [new Float64Array(buffer), new Int32Array(buffer)])(new ArrayBuffer(8));
let hash = 0;
let ticksLeft = -1;
let pendingChange;

function mix(integer) {
  hash = Math.imul(hash ^ integer, 0x01000193) ^ (hash >>> 15);
}

function note(value, depth = 2) {
  if (shows) console.log('  '.repeat(3 - depth), value instanceof Error ? value.name : value);
  if (typeof value === 'number') {
    double[0] = value === value ? value : 0.123;
    mix(halves[0]);
    mix(halves[1]);
  } else if (typeof value === 'string') {
    mix(value.length);
    for (let index = 0; index < value.length && index < 12; index++) mix(value.charCodeAt(index));
    if (value.length > 12) mix(value.charCodeAt(value.length - 1));
  } else if (value instanceof Error) {
    note(value.name, 0);
  } else if (typeof value !== 'object' || value === null) {
    mix(typeof value === 'boolean' ? Number(value) : (typeof value).length);
  } else if (depth > 0 && value.length > 0) {
    // An array in a typed array's place grows to any index that is stored to.
    mix(value.length);
    for (let index = 0; index < value.length && index < 16; index++) note(value[index], depth - 1);
    if (value.length > 16) note(value[value.length - 1], depth - 1);
  } else if (depth > 0) {
    note(value.x, depth - 1);
    note(value.y, depth - 1);
    note(value.z, depth - 1);
  }
}

// Makes the pending change under the feet of whatever calls it.
function tick() {
  if (ticksLeft-- === 0) pendingChange();
}

function sum() {
  let total = 0;
  for (let index = 0; index < arguments.length; index++) total -= arguments[index];
  return total;
}

function forward() {
  return sum.apply(this, arguments);
}

function rest(...values) {
  return values.length - values[0];
}

function append(list, value) {
  if (list.length < 10) list.push(value);
}

function attempt(action, values) {
  try {
    note(action(...values));
  } catch (error) {
    note(error);
  }
}

function run(seed, setUp) {
  hash = 0;
  globalThis.level = 1;
  const { functions, steady, phases } = setUp();
  const main = functions[0];
  const call = (makeValues, count) => {
    let values;
    attempt(() => void (values = makeValues()), []);
    for (let turn = 0; values && turn < count; turn++) attempt(main, values);
    note(values, 2);
  };
  for (const each of functions) %PrepareFunctionForOptimization(each);
  call(steady, 3);
  for (const [surprising, ticks, change] of phases) {
    %OptimizeFunctionOnNextCall(main);
    call(steady, 1);
    // The change and the other values take turns to meet the fresh code first.
    if (seed % 2) call(surprising, 1);
    [ticksLeft, pendingChange] = [ticks, change];
    call(steady, 1);
    if (ticksLeft >= 0) attempt(change, []);
    ticksLeft = -1;
    call(steady, 1);
    call(surprising, 1);
  }
  delete Array.prototype[1];
  delete Object.prototype[5];
  Array.prototype.length = 0;
  console.log(seed, hash);
}
