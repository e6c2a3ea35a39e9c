const nodeCrypto = require('crypto');
const { show, steps } = require('./support/show');

const { createHash, createHmac, randomInt } = nodeCrypto;
for (const name of ['md5', 'RSA-SHA1', 'sha224', 'SHA-256', 'sha384', 'sha512', 'sha512-256', 'sha3-256']) {
  console.log(name, createHash(name).update('é').update(Buffer.alloc(30000, 1)).digest('base64'), createHmac(name, 'k'.repeat(200)).update('a').digest('hex'));
}
const hash = createHash('sha1').update('61', 'hex');
show(
  () => [hash.copy().update('b').digest(), hash.digest('base64url'), nodeCrypto.hash('sha1', 'a')],
  () => hash.digest(),
  () => createHash('none'),
  () => createHmac('none', ''),
  () => createHash('md5').update(1),
  () => createHmac('sha256', nodeCrypto.createSecretKey('key')).digest('hex'),
  () => nodeCrypto.pbkdf2Sync('password', 'salt', 3, 45, 'sha1').toString('hex'),
  () => Buffer.from(nodeCrypto.hkdfSync('sha256', 'key', 'salt', 'info', 40)).toString('hex'),
  () => ['ab', 'ac'].map((text) => nodeCrypto.timingSafeEqual(Buffer.from('ab'), Buffer.from(text))),
  () => nodeCrypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2)),
  () => [new Set(nodeCrypto.randomBytes(30000).subarray(-15000)).size, new Set(Array.from({ length: 200 }, () => randomInt(-1, 2))).size],
  () => nodeCrypto.randomFillSync(new BigUint64Array(3), 1, 1).map((word) => BigInt(word > 0)),
  () => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
  () => new Set(Array.from({ length: 100 }, () => crypto.randomUUID())).size,
  () => randomInt(1, 1),
  () => crypto.getRandomValues(new Float32Array(1)),
);
steps({
  subtle: () => crypto.subtle.digest('SHA-1', Buffer.from('a')),
  pool: () => require('util').promisify(nodeCrypto.pbkdf2)('a', 'b', 2, 8, 'sha512'),
  stream: () => createHash('md5').setEncoding('hex').end('a').toArray(),
});
