// Calls each native function beneath the library once, with little else, for `--gc-stress`.
const nodeCrypto = require('crypto');
const { inspect } = require('util');

const bytes = Buffer.from('aé€😀');
console.log(bytes.toString('base64'), bytes.toString('utf16le'), bytes.indexOf('€'), Buffer.concat([bytes]).equals(bytes));
console.log(inspect([new Map([[1, 2]]).entries(), Promise.resolve(1), Object('s')], { breakLength: Infinity }));
console.log(new TextDecoder('utf-8', { fatal: true }).decode(bytes), new TextEncoder().encodeInto('é', bytes).written);
console.log(Object.assign(new URL('b', 'http://a.test'), { hash: 'c' }).href, require('os').userInfo().uid === process.geteuid());
console.log(nodeCrypto.hash('md5', bytes), nodeCrypto.pbkdf2Sync('a', 'b', 2, 4, 'sha1').toString('hex'), nodeCrypto.randomBytes(2).length);
console.log([...new Intl.Segmenter().segment('e\u0301a')].length);
console.log(require('zlib').gunzipSync(require('zlib').gzipSync('a')).toString(), require('zlib').crc32('a'));
