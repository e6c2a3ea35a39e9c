const { Buffer, asBuffer, isAnyArrayBuffer } = require('internal/buffer/class');
const { codes, constants } = require('internal/zlib/constants');
const { Engine } = require('internal/zlib/engine');
const { FORMATS } = require('internal/zlib/formats');
const { ZlibBase, kEngine } = require('internal/zlib/stream');
const { validateFunction, validateUint32 } = require('internal/validate');

function toBuffer(input, name) {
  if (ArrayBuffer.isView(input)) return asBuffer(input);
  if (typeof input === 'string' || isAnyArrayBuffer(input)) return Buffer.from(input);
  throw require('internal/errors').invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], input);
}

function tooLarge({ maxOutputLength }) {
  return require('internal/errors').codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', `Cannot create a Buffer larger than ${maxOutputLength} bytes`);
}

function convertSync(format, input, options) {
  const [bytes, engine, chunks] = [toBuffer(input, 'buffer'), new Engine(format, options ?? {}), []];
  let length = 0;
  try {
    for (const chunk of engine.run(bytes, engine.lastFlush)) {
      if ((length += chunk.length) > engine.maxOutputLength) throw tooLarge(engine);
      chunks.push(chunk);
    }
  } finally {
    engine.close();
  }
  const buffer = Buffer.concat(chunks);
  return options?.info ? { buffer, engine: { bytesWritten: engine.consumed } } : buffer;
}

function convert(Class, input, options, callback) {
  validateFunction(callback, 'callback');
  const [bytes, stream, chunks] = [toBuffer(input, 'buffer'), new Class(options), []];
  let length = 0;
  stream.on('data', (chunk) => {
    if ((length += chunk.length) > stream[kEngine].maxOutputLength) stream.destroy(tooLarge(stream[kEngine]));
    else chunks.push(chunk);
  });
  stream.on('error', callback).on('end', () => {
    const buffer = Buffer.concat(chunks);
    stream.destroy();
    callback(null, options?.info ? { buffer, engine: stream } : buffer);
  });
  stream.end(bytes);
}

function crc32(data, initial = 0) {
  validateUint32(initial, 'value');
  return binding('zlib').crc32(toBuffer(data, 'data'), initial);
}

const zlib = Object.assign(module.exports, { codes, constants, crc32 });

for (const [name, format] of Object.entries(FORMATS)) {
  const Class = function (options) {
    if (!(this instanceof Class)) return new Class(options);
    ZlibBase.call(this, format, options);
  };
  Object.setPrototypeOf(Class.prototype, ZlibBase.prototype);
  Object.setPrototypeOf(Object.defineProperty(Class, 'name', { value: name }), ZlibBase);
  const verb = name[0].toLowerCase() + name.slice(1);
  Object.assign(zlib, {
    [name]: Class,
    [`create${name}`]: (options) => new Class(options),
    [verb]: (input, options, callback) => (typeof options === 'function' ? convert(Class, input, {}, options) : convert(Class, input, options, callback)),
    [`${verb}Sync`]: (input, options) => convertSync(format, input, options),
  });
}

Object.assign(zlib, require('internal/unbuilt').unbuilt('Zstandard', 'zlib', [
  'createZstdCompress', 'createZstdDecompress', 'zstdCompress', 'zstdCompressSync', 'zstdDecompress', 'zstdDecompressSync',
]));

// Older packages find zlib's own constants here.
for (const key in constants) if (key.startsWith('Z_')) Object.defineProperty(zlib, key, { value: constants[key] });
