// Hashes and HMACs. Each is a Transform too, but becomes one only when it is used as one.

const native = binding('crypto');
const { Buffer, isAnyArrayBuffer } = require('internal/buffer/class');
const { privateCopy, toBytes } = require('internal/crypto/key');
const { validateString } = require('internal/validate');

const NAMES = native.algorithms();
const kIsDone = Symbol('isDone');
const kOptions = Symbol('options');
/** Room for the longest digest. */
const scratch = Buffer.alloc(64);

function errors() {
  return require('internal/errors');
}

/** The index of a hash by any of its usual names, such as `SHA-256` or `RSA-SHA1`, or -1. */
function findAlgorithm(name) {
  const index = NAMES.indexOf(name);
  if (index >= 0) return index;
  return NAMES.indexOf(name.toLowerCase().replace(/^rsa-|withrsaencryption$/g, '').replace(/^sha2?-/, 'sha').replace('/', '-'));
}

function requireAlgorithm(name, argument) {
  validateString(name, argument);
  const index = findAlgorithm(name);
  if (index < 0) throw errors().codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`);
  return index;
}

function checkOpen(hash) {
  if (hash[kIsDone]) throw errors().codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
}

function digestOf(hash, encoding) {
  const length = native.digest(hash, scratch);
  return Buffer.isEncoding(encoding) ? scratch.toString(encoding, 0, length) : privateCopy(scratch.subarray(0, length));
}

/** The digest of some pieces of bytes, keyed unless `key` is undefined. */
function digestAll(algorithm, key, pieces, encoding) {
  const state = native.start({}, algorithm, key);
  for (const piece of pieces) native.update(state, piece);
  return digestOf(state, encoding);
}

function Hash(algorithm, options) {
  if (!new.target) return new Hash(algorithm, options);
  if (algorithm instanceof Hash) {
    native.fork(this, algorithm);
  } else {
    validateString(algorithm, 'algorithm');
    if (findAlgorithm(algorithm) < 0) throw new Error('Digest method not supported');
    native.start(this, findAlgorithm(algorithm));
  }
  this[kIsDone] = false;
  this[kOptions] = options;
}

function Hmac(algorithm, key, options) {
  if (!new.target) return new Hmac(algorithm, key, options);
  native.start(this, requireAlgorithm(algorithm, 'hmac'), toBytes(key, 'key', options?.encoding));
  this[kIsDone] = false;
  this[kOptions] = options;
}

const common = {
  update(data, encoding) {
    checkOpen(this);
    if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
      throw errors().invalidArgType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
    }
    native.update(this, typeof data === 'string' ? Buffer.from(data, Buffer.isEncoding(encoding) ? encoding : undefined) : data);
    return this;
  },

  _transform(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  },

  _flush(callback) {
    callback(null, digestOf(this));
  },
};

Object.assign(Hash.prototype, common, {
  copy(options) {
    checkOpen(this);
    return new Hash(this, options);
  },

  digest(encoding) {
    checkOpen(this);
    this[kIsDone] = true;
    return digestOf(this, encoding);
  },
});

Object.assign(Hmac.prototype, common, {
  digest(encoding) {
    if (this[kIsDone]) return Buffer.isEncoding(encoding) ? '' : Buffer.alloc(0);
    this[kIsDone] = true;
    return digestOf(this, encoding);
  },
});

for (const Class of [Hash, Hmac]) require('internal/stream/lazy_transform').extendLazily(Class, kOptions);

function hash(algorithm, data, options = 'hex') {
  const encoding = typeof options === 'string' ? options : options.outputEncoding ?? 'hex';
  return digestAll(requireAlgorithm(algorithm, 'algorithm'), undefined, [toBytes(data, 'input')], encoding);
}

function timingSafeEqual(left, right) {
  [left, right].forEach((value, index) => {
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return;
    throw errors().invalidArgType(`buf${index + 1}`, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
  });
  if (left.byteLength === right.byteLength) return native.timingSafeEqual(left, right);
  throw errors().codedError(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
}

module.exports = {
  Hash,
  Hmac,
  createHash: (algorithm, options) => new Hash(algorithm, options),
  createHmac: (algorithm, key, options) => new Hmac(algorithm, key, options),
  digestAll,
  findAlgorithm,
  getHashes: () => [...NAMES],
  hash,
  requireAlgorithm,
  timingSafeEqual,
};
