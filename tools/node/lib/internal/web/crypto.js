// The global `crypto`. Of `subtle`, it has the digests.

const { getRandomValues, randomUUID } = require('internal/crypto/random');
const { defineInterface, domException, kInternal, requireArguments, requireInternal } = require('internal/web/idl');

class SubtleCrypto {
  constructor(key = undefined) {
    requireInternal(key);
  }

  async digest(algorithm, data) {
    requireArguments(arguments.length, 'algorithm', 'data');
    const name = `${algorithm?.name ?? algorithm}`;
    if (!/^SHA(?:-1|3?-(?:256|384|512))$/i.test(name)) throw domException('Unrecognized algorithm name', 'NotSupportedError');
    if (typeof data === 'string') throw require('internal/errors').invalidArgType('data', ['ArrayBuffer', 'ArrayBufferView'], data);
    return require('internal/crypto/hash').hash(name, data, 'buffer').buffer;
  }
}
for (const name of [
  'decrypt', 'deriveBits', 'deriveKey', 'encrypt', 'exportKey', 'generateKey', 'importKey', 'sign', 'unwrapKey', 'verify', 'wrapKey',
]) {
  SubtleCrypto.prototype[name] = async () => {
    throw domException(`Caroni does not support crypto.subtle.${name}`, 'NotSupportedError');
  };
}
defineInterface(SubtleCrypto);

class Crypto {
  #subtle = new SubtleCrypto(kInternal);

  constructor(key = undefined) {
    requireInternal(key);
  }

  get subtle() { return this.#subtle; }

  getRandomValues(array) {
    return getRandomValues(array);
  }

  randomUUID() {
    return randomUUID();
  }
}
defineInterface(Crypto);

module.exports = { Crypto, SubtleCrypto, crypto: new Crypto(kInternal) };
