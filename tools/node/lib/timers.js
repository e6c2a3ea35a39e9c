// `node:timers`, and the globals of the same names.

const { Immediate, Timeout, timersById } = require('internal/timers');

const MAX_DELAY = 2 ** 31 - 1;

function checkCallback(callback) {
  if (typeof callback === 'function') return callback;
  throw require('internal/errors').invalidArgType('callback', 'function', callback);
}

function toDelay(value) {
  const delay = +value;
  if (delay > MAX_DELAY) {
    const message = `${delay} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`;
    require('process').emitWarning(message, 'TimeoutOverflowWarning');
  }
  return delay >= 1 && delay <= MAX_DELAY ? Math.trunc(delay) : 1;
}

function setTimeout(callback, delay, ...args) {
  return new Timeout(checkCallback(callback), toDelay(delay), args, false);
}

function setInterval(callback, delay, ...args) {
  return new Timeout(checkCallback(callback), toDelay(delay), args, true);
}

function setImmediate(callback, ...args) {
  return new Immediate(checkCallback(callback), args);
}

function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') timersById.get(+timer)?.close();
}

function clearInterval(timer) {
  clearTimeout(timer);
}

function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate[Symbol.dispose]();
}

for (const schedule of [setTimeout, setImmediate]) {
  const get = () => require('timers/promises')[schedule.name];
  Object.defineProperty(schedule, Symbol.for('nodejs.util.promisify.custom'), { get, enumerable: true });
}

module.exports = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
  get promises() {
    return require('timers/promises');
  },
};
