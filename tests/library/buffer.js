const { isAscii, isUtf8, transcode } = require('buffer');
const { show } = require('./support/show');

const text = 'aé€😀\ud800z';
for (const encoding of ['utf8', 'UTF-16LE', 'latin1', 'ascii']) {
  const bytes = Buffer.from(text, encoding);
  console.log(bytes, Buffer.byteLength(text, encoding), JSON.stringify(bytes.toString(encoding)));
}
for (const encoding of ['hex', 'base64', 'base64url']) console.log(Buffer.from('ÿÿ>?a').toString(encoding));
for (const digits of ['YQ==YQ==', 'Y Q\n', '-_+/', 'Y', '']) console.log(Buffer.from(digits, 'base64'));
const big = Buffer.from('aé€😀'.repeat(3000));
for (const encoding of ['utf8', 'utf16le', 'latin1', 'hex', 'base64', 'base64url']) {
  console.log(encoding, Buffer.from(big.toString(encoding), encoding).equals(big));
}
const abc = () => Buffer.from('abcdefgh');
const written = (size, write) => {
  const bytes = Buffer.alloc(size);
  return [write(bytes), bytes];
};
show(
  () => Buffer.from('1fxz00', 'hex'),
  () => Buffer.from([0xe2, 0x82, 0x41, 0xff, 0xf0, 0x9f]).toString(),
  () => [Buffer.from([257, -1, '3']), Buffer.from({ type: 'Buffer', data: [1] }), Buffer.from(new String('a'))],
  () => [Buffer.from(new Uint16Array([1, 258])), Buffer.copyBytesFrom(new Uint16Array([1, 258]), 1)],
  () => Buffer.from(new ArrayBuffer(4), 5),
  () => Buffer.from(1),
  () => Buffer.from('a', 'utf9'),
  () => Buffer.alloc('1'),
  () => [Buffer.alloc(5, 'ab'), Buffer.alloc(3, 257), Buffer.alloc(3, 'AQI=', 'base64'), abc().fill('xy', 2, 7)],
  () => Buffer.alloc(2, 'zz', 'hex'),
  () => [Buffer.concat([abc(), new Uint8Array(1)]), Buffer.concat([abc()], 3), Buffer.concat([Buffer.of(1)], 3)],
  () => Buffer.concat(['a']),
  () => [abc().toString('utf8', 2, 4), abc().toString('utf8', -1, 99), abc().toString('hex', 5, 2), `${abc()}`],
  () => [abc().slice(-3), abc().subarray(1, -5), abc().map((byte) => byte + 1), JSON.stringify(Buffer.of(1))],
  () => written(4, (bytes) => bytes.write('a€€')),
  () => written(3, (bytes) => bytes.write('ab', 'utf16le')),
  () => written(4, (bytes) => bytes.write('ffffff', 1, 2, 'hex')),
  () => written(4, (bytes) => abc().copy(bytes, 1, 6)),
  () => abc().write('a', 9),
  () => ['cd', 99, Buffer.from('h'), '', 'x'].map((needle) => abc().indexOf(needle)),
  () => [abc().indexOf('c', -6), abc().indexOf('c', 3), abc().lastIndexOf('c', 1), abc().lastIndexOf('gh'), abc().includes('ab', 1)],
  () => [big.indexOf('😀a', 20000), big.lastIndexOf('€', 9999), Buffer.concat([big, abc()]).indexOf('bcd'), Buffer.concat([abc(), big]).lastIndexOf('bcd')],
  () => Buffer.from('\u6100\0a', 'utf16le').indexOf('a', 0, 'utf16le'),
  () => [abc().compare(abc()), Buffer.compare(abc(), Buffer.from('abd')), big.compare(big.subarray(0, -1)), abc().compare(abc(), 1, 2, 1, 2)],
  () => [abc().swap16(), abc().swap32(), abc().swap64()],
  () => Object.assign(Buffer.alloc(52), { extra: [1] }),
  () => [isUtf8(big), isUtf8(big.subarray(2)), isAscii(abc()), isAscii(big), transcode(Buffer.from('é€'), 'utf8', 'latin1')],
  () => [btoa('aÿ'), atob(' Yf 8= ')],
  () => btoa('€'),
  () => atob('a'),
);

for (const [type, value] of [
  ['UInt8', 200], ['Int8', -3], ['UInt16LE', 0xabcd], ['Int16BE', -300], ['UInt32BE', 0xfedcba98], ['Int32LE', -70000],
  ['FloatBE', 1.5], ['DoubleLE', -0.1], ['BigInt64BE', -2n], ['BigUint64LE', 2n ** 63n],
]) {
  const bytes = Buffer.alloc(9);
  console.log(type, bytes[`write${type}`](value, 1), bytes, bytes[`read${type}`](1));
}
show(
  () => written(6, (bytes) => [bytes.writeIntLE(-(2 ** 40) - 5, 0, 6), bytes.readIntLE(0, 6), bytes.readUIntBE(1, 5)]),
  () => abc().writeUInt8(256),
  () => abc().writeIntBE(2 ** 47, 0, 6),
  () => abc().readUInt32LE(5),
  () => abc().readUInt8(1.5),
  () => Buffer.alloc(1).readInt16BE(),
);
