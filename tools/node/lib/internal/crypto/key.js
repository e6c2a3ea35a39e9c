// Secret keys, and the inputs of `crypto`.

const { Buffer, asBuffer, isAnyArrayBuffer } = require('internal/buffer/class');

let secretOf;

/** A Buffer for a string, a buffer, a view or a secret key. */
function toBytes(value, name, encoding) {
  if (typeof value === 'string') return Buffer.from(value, encoding === 'buffer' ? undefined : encoding);
  if (ArrayBuffer.isView(value)) return asBuffer(value);
  if (isAnyArrayBuffer(value)) return Buffer.from(value);
  if (value instanceof KeyObject) return secretOf(value);
  throw require('internal/errors').invalidArgType(name, ['string', 'ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** A copy outside the pool, which other Buffers could be used to read. */
function privateCopy(bytes) {
  return asBuffer(new Uint8Array(bytes));
}

class KeyObject {
  #secret;

  static {
    secretOf = (key) => key.#secret;
  }

  constructor(type, secret) {
    if (type !== 'secret') throw require('internal/errors').invalidArgValue('type', type);
    this.#secret = privateCopy(secret);
  }

  get type() { return 'secret'; }
  get symmetricKeySize() { return this.#secret.length; }
  get [Symbol.toStringTag]() { return 'KeyObject'; }

  export(options) {
    return options?.format === 'jwk' ? { kty: 'oct', k: this.#secret.toString('base64url') } : privateCopy(this.#secret);
  }

  equals(other) {
    return this.symmetricKeySize === other.symmetricKeySize && binding('crypto').timingSafeEqual(this.#secret, other.#secret);
  }
}

function createSecretKey(key, encoding) {
  return new KeyObject('secret', toBytes(key, 'key', encoding));
}

module.exports = { KeyObject, createSecretKey, privateCopy, toBytes };
