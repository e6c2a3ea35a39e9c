// Random values from the operating system's generator.

const { fillRandom } = binding('crypto');
const { Buffer, isAnyArrayBuffer } = require('internal/buffer/class');
const { validateFunction, validateNumber } = require('internal/validate');

const MAX_SIZE = 2 ** 31 - 1;
const MAX_WEB_SIZE = 65536;
const INTEGER_BYTES = 6;
const INTEGER_LIMIT = 2 ** (8 * INTEGER_BYTES);

function errors() {
  return require('internal/errors');
}

/** Small values are cut from these bytes, to save system calls. */
const reserve = Buffer.alloc(1024);
let used = reserve.length;

/** The offset in `reserve` of bytes that nothing else has had. */
function draw(count) {
  if (used + count > reserve.length) {
    fillRandom(reserve, 0, reserve.length);
    used = 0;
  }
  return (used += count) - count;
}

/** Gives the value, to the callback in a later turn if there is one. */
function deliver(value, callback) {
  if (callback === undefined) return value;
  validateFunction(callback, 'callback');
  return void require('timers').setImmediate(callback, null, value);
}

function randomBytes(size, callback) {
  validateNumber(size, 'size', 0, MAX_SIZE);
  return deliver(fillRandom(Buffer.alloc(size), 0, size), callback);
}

/** The offset and the size count elements. */
function randomFillSync(buffer, offset = 0, size = undefined) {
  if (!ArrayBuffer.isView(buffer) && !isAnyArrayBuffer(buffer)) throw errors().invalidArgType('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  const width = buffer.BYTES_PER_ELEMENT ?? 1;
  const length = buffer.byteLength / width;
  validateNumber(offset, 'offset', 0, length);
  if (size !== undefined) validateNumber(size, 'size', 0, MAX_SIZE);
  const end = size === undefined ? length : offset + size;
  if (end > length) throw errors().outOfRange('size + offset', `<= ${length}`, end);
  return fillRandom(buffer, offset * width, end * width);
}

function randomFill(buffer, ...rest) {
  const callback = rest.pop();
  validateFunction(callback, 'callback');
  deliver(randomFillSync(buffer, ...rest), callback);
}

/** `randomInt([min, ]max[, callback])` */
function randomInt(...args) {
  const [min, max, callback] = args[1] === undefined || typeof args[1] === 'function' ? [0, ...args] : args;
  for (const [name, bound] of Object.entries({ min, max })) {
    if (!Number.isSafeInteger(bound)) throw errors().invalidArgType(name, 'a safe integer', bound);
  }
  if (max <= min) throw errors().outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= INTEGER_LIMIT) throw errors().outOfRange(min === 0 ? 'max' : 'max - min', `<= ${INTEGER_LIMIT - 1}`, range);
  // The last, partial multiple of the range would favour small results.
  let random;
  do random = reserve.readUIntBE(draw(INTEGER_BYTES), INTEGER_BYTES);
  while (random >= INTEGER_LIMIT - (INTEGER_LIMIT % range));
  return deliver(min + (random % range), callback);
}

/** Version 4 of RFC 9562. */
function randomUUID() {
  const at = draw(16);
  reserve[at + 6] = (reserve[at + 6] & 0x0f) | 0x40;
  reserve[at + 8] = (reserve[at + 8] & 0x3f) | 0x80;
  const hex = reserve.toString('hex', at, at + 16);
  // `join` makes one flat string, where `+` would leave a rope in every cache that keeps it.
  return [hex.slice(0, 8), hex.slice(8, 12), hex.slice(12, 16), hex.slice(16, 20), hex.slice(20)].join('-');
}

function getRandomValues(array) {
  const refusal = (message, name) => require('internal/web/idl').domException(message, name);
  if (!ArrayBuffer.isView(array) || !/int/i.test(array[Symbol.toStringTag])) {
    throw refusal('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > MAX_WEB_SIZE) throw refusal('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  return fillRandom(array, 0, array.byteLength);
}

module.exports = { getRandomValues, randomBytes, randomFill, randomFillSync, randomInt, randomUUID };
