// Buffer: its constructors, and the methods that treat it as a whole.

const native = binding('buffer');
const { kindOf } = binding('types');
const { BASE64, BASE64URL, HEX, UTF16, UTF8, findEncoding, requireEncoding } = require('internal/buffer/encodings');
const { validateArray, validateInteger, validateNumber, validateString } = require('internal/validate');

const MAX_LENGTH = 2 ** 33;
const settings = { inspectMaxBytes: 50 };

function errors() {
  return require('internal/errors');
}

function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds';
  return errors().codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message, outOfBounds);
}

function isAnyArrayBuffer(value) {
  const kind = kindOf(value);
  return kind === 'ArrayBuffer' || kind === 'SharedArrayBuffer';
}

function isBytes(value) {
  return value instanceof Uint8Array || (ArrayBuffer.isView(value) && value[Symbol.toStringTag] === 'Uint8Array');
}

function validateBytes(value, name) {
  if (!isBytes(value)) throw errors().invalidArgType(name, ['Buffer', 'Uint8Array'], value);
}

/** Makes Buffers from the arguments of a Uint8Array, and gives them their name in a snapshot. */
const View = class Buffer extends Uint8Array {
  constructor(source, offset, length) {
    super(source, offset, length);
  }
};

function Buffer(value, encodingOrOffset, length) {
  if (typeof value !== 'number') return Buffer.from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw errors().invalidArgType('string', 'string', value);
  return Buffer.alloc(value);
}
Buffer.prototype = View.prototype;
Buffer.prototype.constructor = Buffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: View, configurable: true });

/** A Buffer over the same bytes as a typed array or DataView. */
function asBuffer(view) {
  return view instanceof Buffer ? view : new View(view.buffer, view.byteOffset, view.byteLength);
}

/** Marks an ArrayBuffer as one that many Buffers share, and that must not be transferred. */
class Pool extends function (block) { return block; } {
  #isPool;

  static has(block) {
    return #isPool in block;
  }
}

// Small Buffers are cut from a shared block. It is kept small, since any one of them retains it all.
Buffer.poolSize = 8192;
let pool = new ArrayBuffer(0);
let poolOffset = 0;

function allocate(size) {
  if (size === 0 || size >= Buffer.poolSize >>> 1) return new View(size);
  if (poolOffset + size > pool.byteLength) {
    pool = new ArrayBuffer(Buffer.poolSize);
    poolOffset = 0;
    new Pool(pool);
  }
  const buffer = new View(pool, poolOffset, size);
  poolOffset += (size + 7) & ~7;
  return buffer;
}

function byteLengthIn(string, encoding) {
  switch (encoding) {
    case UTF8: return native.utf8Length(string);
    case UTF16: return string.length * 2;
    case HEX: return string.length >>> 1;
    case BASE64: case BASE64URL: {
      const padding = string.endsWith('==') ? 2 : Number(string.endsWith('='));
      return Math.floor(((string.length - padding) * 3) / 4);
    }
    default: return string.length;
  }
}

function fromString(string, encoding) {
  const buffer = allocate(byteLengthIn(string, encoding));
  const written = native.write(buffer, string, encoding, 0, buffer.length);
  return written === buffer.length ? buffer : new View(buffer.buffer, buffer.byteOffset, written);
}

function fromArrayBuffer(source, offset, length) {
  const start = +offset || 0;
  const room = source.byteLength - start;
  if (room < 0) throw outOfBounds('offset');
  const count = length === undefined ? room : Math.max(+length || 0, 0);
  if (count > room) throw outOfBounds('length');
  return new View(source, start, count);
}

function fromArrayLike(source) {
  if (typeof source.length !== 'number' || !(source.length > 0)) return new View(0);
  const buffer = allocate(Math.trunc(source.length));
  buffer.set(source);
  return buffer;
}

function sizeOf(size) {
  validateNumber(size, 'size', 0, MAX_LENGTH);
  return Math.trunc(size);
}

Object.assign(Buffer, {
  from: function from(value, encodingOrOffset, length) {
    if (typeof value === 'string') {
      const isNamed = typeof encodingOrOffset === 'string' && encodingOrOffset !== '';
      return fromString(value, isNamed ? requireEncoding(encodingOrOffset) : UTF8);
    }
    if (typeof value === 'object' && value !== null) {
      if (isAnyArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
      const plain = value.valueOf?.();
      if (plain !== value && plain !== null && (typeof plain === 'string' || typeof plain === 'object')) {
        return from(plain, encodingOrOffset, length);
      }
      if (value.length !== undefined || isAnyArrayBuffer(value.buffer)) return fromArrayLike(value);
      if (value.type === 'Buffer' && Array.isArray(value.data)) return fromArrayLike(value.data);
      const text = value[Symbol.toPrimitive]?.('string');
      if (typeof text === 'string') return from(text, encodingOrOffset);
    }
    const expected = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
    throw errors().invalidArgType('first argument', expected, value);
  },

  copyBytesFrom(view, offset = 0, length = undefined) {
    if (kindOf(view) !== 'TypedArray') throw errors().invalidArgType('view', 'TypedArray', view);
    validateInteger(offset, 'offset', 0);
    if (length !== undefined) validateInteger(length, 'length', 0);
    return fromArrayLike(asBuffer(view.subarray(offset, offset + (length ?? view.length))));
  },

  of: (...bytes) => new View(bytes),

  alloc(size, fill, encoding) {
    const buffer = new View(sizeOf(size));
    return fill === undefined || fill === 0 || size === 0 ? buffer : buffer.fill(fill, 0, buffer.length, encoding);
  },

  allocUnsafe: (size) => allocate(sizeOf(size)),
  allocUnsafeSlow: (size) => new View(sizeOf(size)),
  isBuffer: (value) => value instanceof Buffer,

  compare(left, right) {
    validateBytes(left, 'buf1');
    validateBytes(right, 'buf2');
    return native.compare(left, right);
  },

  isEncoding: (name) => typeof name === 'string' && findEncoding(name) !== undefined,

  concat(list, length) {
    validateArray(list, 'list');
    if (list.length === 0) return new View(0);
    let total = 0;
    for (let index = 0; index < list.length; index++) {
      if (!isBytes(list[index])) validateBytes(list[index], `list[${index}]`);
      total += list[index].length;
    }
    if (length !== undefined) validateInteger(length, 'length', 0);
    const buffer = allocate(length ?? total);
    for (let index = 0, offset = 0; index < list.length; index++) {
      offset += native.copy(list[index], 0, list[index].length, buffer, offset);
    }
    return buffer;
  },

  byteLength(value, encoding) {
    if (typeof value === 'string') return byteLengthIn(value, encoding ? findEncoding(encoding) ?? UTF8 : UTF8);
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    throw errors().invalidArgType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
  },
});

/** An index from either end, within 0 and `length`. */
function relativeIndex(index, length) {
  const whole = Math.trunc(index) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

function copyIndex(value, name, max = Infinity) {
  const index = Math.floor(value) || 0;
  if (index < 0 || index > max) throw errors().outOfRange(name, max === Infinity ? '>= 0' : `>= 0 && <= ${max}`, index);
  return index;
}

/** The index of a byte, a string or bytes, searching up or down from `from`. */
function search(buffer, needle, from, encoding, isForward) {
  if (typeof from === 'string') return search(buffer, needle, undefined, from, isForward);
  let start = Math.trunc(from);
  if (Number.isNaN(start)) start = isForward ? 0 : buffer.length;
  if (typeof needle === 'number') {
    return Uint8Array.prototype[isForward ? 'indexOf' : 'lastIndexOf'].call(buffer, needle & 0xff, start);
  }
  if (typeof needle !== 'string' && !isBytes(needle)) {
    throw errors().invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], needle);
  }
  const bytes = typeof needle === 'string' ? fromString(needle, requireEncoding(encoding)) : needle;
  if (bytes.length === 0) return relativeIndex(start, buffer.length);
  if (!isForward && start < -buffer.length) return -1;
  const alignment = encoding !== undefined && findEncoding(encoding) === UTF16 ? 2 : 1;
  return native.find(buffer, bytes, relativeIndex(start, buffer.length), isForward, alignment);
}

function swap(buffer, size) {
  if (buffer.length % size !== 0) {
    throw errors().codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${size * 8}-bits`);
  }
  for (let start = 0; start < buffer.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = buffer[low];
      buffer[low] = buffer[high];
      buffer[high] = byte;
    }
  }
  return buffer;
}

const { prototype } = Buffer;

Object.assign(prototype, {
  toString(encoding, start, end) {
    const { length } = this;
    const from = Math.max(Math.trunc(start) || 0, 0);
    const to = end === undefined ? length : Math.min(Math.trunc(end) || 0, length);
    return to <= from && arguments.length > 1 ? '' : native.decode(this, requireEncoding(encoding), from, to);
  },

  write(string, offset, length, encoding) {
    if (typeof offset === 'string' && length === undefined) return prototype.write.call(this, string, 0, undefined, offset);
    if (typeof length === 'string') return prototype.write.call(this, string, offset, undefined, length);
    if (offset !== undefined) validateInteger(offset, 'offset', 0, this.length);
    if (length !== undefined) validateInteger(length, 'length', 0, this.length);
    validateString(string, 'string');
    const start = offset ?? 0;
    return native.write(this, string, requireEncoding(encoding || undefined), start, start + (length ?? this.length));
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  equals(other) {
    validateBytes(other, 'otherBuffer');
    return this.length === other.length && native.compare(this, other) === 0;
  },

  compare(target, targetStart = 0, targetEnd = target?.length, sourceStart = 0, sourceEnd = this.length) {
    validateBytes(target, 'target');
    if (arguments.length === 1) return native.compare(this, target);
    validateInteger(targetStart, 'targetStart', 0);
    validateInteger(targetEnd, 'targetEnd', 0, target.length);
    validateInteger(sourceStart, 'sourceStart', 0);
    validateInteger(sourceEnd, 'sourceEnd', 0, this.length);
    return native.compare(this.subarray(sourceStart, sourceEnd), target.subarray(targetStart, targetEnd));
  },

  copy(target, targetStart, sourceStart, sourceEnd = this.length) {
    if (!ArrayBuffer.isView(target)) validateBytes(target, 'target');
    const offset = copyIndex(targetStart, 'targetStart');
    const start = copyIndex(sourceStart, 'sourceStart', this.length);
    return native.copy(this, start, copyIndex(sourceEnd, 'sourceEnd'), target, offset);
  },

  subarray(start, end) {
    const { length } = this;
    const from = relativeIndex(start, length);
    const to = end === undefined ? length : relativeIndex(end, length);
    return new View(this.buffer, this.byteOffset + from, Math.max(to - from, 0));
  },

  slice(start, end) {
    return this.subarray(start, end);
  },

  fill(value, start = 0, end = this.length, encoding = undefined) {
    if (typeof value === 'string') {
      if (typeof start === 'string') return prototype.fill.call(this, value, 0, this.length, start);
      if (typeof end === 'string') return prototype.fill.call(this, value, start, this.length, end);
    }
    validateInteger(start, 'offset', 0);
    validateInteger(end, 'end', 0, this.length);
    const pattern = typeof value === 'string' ? fromString(value, requireEncoding(encoding || undefined)) : value;
    if (value === '' || !ArrayBuffer.isView(pattern)) return Uint8Array.prototype.fill.call(this, value & 0xff, start, end);
    if (start >= end) return this;
    if (pattern.byteLength === 0) throw errors().invalidArgValue('value', value);
    let filled = native.copy(pattern, 0, end - start, this, start);
    while (start + filled < end) {
      filled += native.copy(this, start, Math.min(start + filled, end - filled), this, start + filled);
    }
    return this;
  },

  indexOf(needle, from, encoding) {
    return search(this, needle, from, encoding, true);
  },

  lastIndexOf(needle, from, encoding) {
    return search(this, needle, from, encoding, false);
  },

  includes(needle, from, encoding) {
    return search(this, needle, from, encoding, true) !== -1;
  },

  swap16() {
    return swap(this, 2);
  },

  swap32() {
    return swap(this, 4);
  },

  swap64() {
    return swap(this, 8);
  },

  inspect(depth, options) {
    return require('internal/inspect/binary').showBuffer(this, settings.inspectMaxBytes, options);
  },
});
prototype.toLocaleString = prototype.toString;
prototype[Symbol.for('nodejs.util.inspect.custom')] = prototype.inspect;

for (const [name, source] of [['parent', 'buffer'], ['offset', 'byteOffset']]) {
  Object.defineProperty(prototype, name, {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this[source] : undefined;
    },
  });
}

// `utf8Slice`, `hexWrite` and their like are undocumented, but fast parsers call them.
for (const name of ['utf8', 'ucs2', 'latin1', 'ascii', 'base64', 'base64url', 'hex']) {
  const encoding = findEncoding(name);
  prototype[`${name}Slice`] = function slice(start = 0, end = this.length) {
    if (start < 0 || end > this.length) throw outOfBounds();
    return native.decode(this, encoding, start, end);
  };
  prototype[`${name}Write`] = function write(string, offset = 0, length = this.length) {
    if (offset < 0 || offset > this.length) throw outOfBounds('offset');
    return native.write(this, string, encoding, offset, offset + length);
  };
}

require('internal/buffer/numbers').defineNumberMethods(prototype, outOfBounds);

module.exports = { Buffer, MAX_LENGTH, asBuffer, isAnyArrayBuffer, isBytes, isPool: Pool.has, settings };
