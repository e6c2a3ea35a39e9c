const { defineComputed, defineLazy, forwardLazily } = require('internal/lazy');

const crypto = module.exports;
defineLazy(crypto, 'internal/crypto/hash', ['Hash', 'Hmac', 'createHash', 'createHmac', 'getHashes', 'hash', 'timingSafeEqual']);
defineLazy(crypto, 'internal/crypto/key', ['KeyObject', 'createSecretKey']);
defineLazy(crypto, 'internal/crypto/random', [
  'getRandomValues', 'randomBytes', 'randomFill', 'randomFillSync', 'randomInt', 'randomUUID',
]);
forwardLazily(crypto, 'internal/crypto/derive', ['hkdf', 'hkdfSync', 'pbkdf2', 'pbkdf2Sync']);
defineComputed(crypto, 'pseudoRandomBytes', () => crypto.randomBytes);
defineComputed(crypto, 'webcrypto', () => require('internal/web/crypto').crypto);
defineComputed(crypto, 'subtle', () => crypto.webcrypto.subtle);
Object.assign(crypto, { constants: {}, getCiphers: () => [], getCurves: () => [], getFips: () => 0 });

// These exist so that a module which imports them loads.
for (const name of [
  'createCipheriv', 'createDecipheriv', 'createDiffieHellman', 'createECDH', 'createPrivateKey', 'createPublicKey',
  'createSign', 'createVerify', 'generateKeyPair', 'generateKeyPairSync', 'privateDecrypt', 'privateEncrypt',
  'publicDecrypt', 'publicEncrypt', 'scrypt', 'scryptSync', 'sign', 'verify', 'X509Certificate',
]) {
  crypto[name] = function () {
    throw require('internal/errors').unsupported(`crypto.${name}`);
  };
}
