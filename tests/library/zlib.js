const { Readable, Writable } = require('stream');
const { buffer } = require('stream/consumers');
const { pipeline } = require('stream/promises');
const { promisify } = require('util');
const zlib = require('zlib');
const { show, steps, turn } = require('./support/show');

const { constants } = zlib;
const text = Buffer.from(Array.from({ length: 12000 }, (_, index) => (index * index) % 9973).join());
const quick = { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } };
for (const [pack, unpack] of [['deflate', 'inflate'], ['deflateRaw', 'inflateRaw'], ['gzip', 'gunzip'], ['gzip', 'unzip'], ['deflate', 'unzip'], ['brotliCompress', 'brotliDecompress']]) {
  const packed = zlib[`${pack}Sync`](text, quick);
  console.log(pack, unpack, packed.length < text.length / 2, zlib[`${unpack}Sync`](packed, { chunkSize: 1000 }).equals(text));
}
const [hello, dictionary] = [Buffer.from('H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA==', 'base64'), Buffer.from('hello')];
show(
  () => `${zlib.gunzipSync(Buffer.concat([hello, hello, Buffer.alloc(3)]))}`,
  () => `${zlib.brotliDecompressSync(Buffer.from('CwKAaGVsbG8D', 'base64'))} ${zlib.brotliDecompressSync(zlib.brotliCompressSync('best'))}`,
  () => zlib.gunzipSync(hello.subarray(0, -3)),
  () => `${zlib.gunzipSync(hello.subarray(0, -3), { finishFlush: constants.Z_SYNC_FLUSH })}`,
  () => zlib.inflateSync('plain text'),
  () => zlib.brotliDecompressSync('plain text, and more of it'),
  () => `${zlib.inflateSync(zlib.deflateSync('hello', { dictionary }), { dictionary })}`,
  () => zlib.inflateSync(zlib.deflateSync('hello', { dictionary })),
  () => zlib.gunzipSync(hello, { maxOutputLength: 4 }),
  () => zlib.gzipSync('', { level: 10 }),
  () => [zlib.gunzipSync(zlib.gzipSync('')), zlib.crc32('lo', zlib.crc32('hel'))],
);
steps({
  callbacks: async () => (await promisify(zlib.gunzip)(await promisify(zlib.gzip)(text))).equals(text),
  truncated: () => promisify(zlib.gunzip)(hello.subarray(0, -3)),
  bytewise: async () => `${await buffer(Readable.from([...hello, ...hello].map((byte) => Buffer.of(byte))).pipe(zlib.createGunzip()))}`,
  brotli: async () => (await buffer(zlib.createBrotliCompress(quick).end(text).pipe(zlib.createBrotliDecompress()))).equals(text),
  async flush() {
    const [deflate, inflate] = [zlib.createDeflateRaw(), zlib.createInflateRaw()];
    deflate.pipe(inflate);
    deflate.write('first');
    await new Promise((resolve) => deflate.params(1, 0, resolve));
    deflate.write('second');
    await new Promise((resolve) => deflate.flush(constants.Z_SYNC_FLUSH, resolve));
    await new Promise((resolve) => inflate.flush(resolve));
    return [`${inflate.setEncoding('utf8').read()}`, deflate.bytesWritten];
  },
  async slowReaderBoundsTheOutput() {
    const [gunzip, stuck] = [zlib.createGunzip(), new Writable({ write() {} })];
    const done = pipeline([zlib.gzipSync(Buffer.alloc(2 ** 22))], gunzip, stuck);
    for (let count = 0; count < 50; count++) await turn();
    console.log(gunzip.readableLength + stuck.writableLength < 2 ** 18);
    stuck.destroy(new Error('enough'));
    await done;
  },
});
