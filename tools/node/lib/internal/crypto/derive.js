// Key derivation.

const native = binding('crypto');
const { Buffer } = require('buffer');
const { digestAll, requireAlgorithm } = require('internal/crypto/hash');
const { toBytes } = require('internal/crypto/key');
const { codedError } = require('internal/errors');
const { validateFunction, validateInt32 } = require('internal/validate');

function runPbkdf2(password, salt, iterations, length, digest, callback) {
  const inputs = [toBytes(password, 'password'), toBytes(salt, 'salt')];
  validateInt32(iterations, 'iterations', 1);
  validateInt32(length, 'keylen', 0);
  return native.pbkdf2(requireAlgorithm(digest, 'digest'), ...inputs, iterations, length, callback);
}

function pbkdf2Sync(password, salt, iterations, length, digest) {
  return Buffer.from(runPbkdf2(password, salt, iterations, length, digest));
}

function pbkdf2(password, salt, iterations, length, digest, callback) {
  if (typeof digest !== 'function') validateFunction(callback, 'callback');
  runPbkdf2(password, salt, iterations, length, digest, (error, key) => (error ? callback(error) : callback(null, Buffer.from(key))));
}

/** RFC 5869 */
function hkdfSync(digest, material, salt, info, length) {
  const algorithm = requireAlgorithm(digest, 'digest');
  const key = digestAll(algorithm, toBytes(salt, 'salt'), [toBytes(material, 'ikm')]);
  const context = toBytes(info, 'info');
  validateInt32(length, 'length', 0);
  if (length > 255 * key.length) throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
  const output = new Uint8Array(length);
  for (let block = Buffer.alloc(0), index = 0; index * key.length < length; index++) {
    block = digestAll(algorithm, key, [block, context, Uint8Array.of(index + 1)]);
    block.copy(output, index * key.length);
  }
  return output.buffer;
}

function hkdf(digest, material, salt, info, length, callback) {
  const key = hkdfSync(digest, material, salt, info, length);
  validateFunction(callback, 'callback');
  require('timers').setImmediate(callback, null, key);
}

module.exports = { hkdf, hkdfSync, pbkdf2, pbkdf2Sync };
