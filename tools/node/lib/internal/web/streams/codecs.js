// The transform streams that encode text and compress.

const { TextDecoder, TextEncoder } = require('internal/web/encoding');
const { defineInterface } = require('internal/web/idl');
const { errors } = require('internal/web/streams/support');
const { TransformStream } = require('internal/web/streams/transform');

/** The classes of `zlib` that compress and decompress each format. */
const FORMATS = {
  __proto__: null,
  brotli: ['BrotliCompress', 'BrotliDecompress'],
  deflate: ['Deflate', 'Inflate'],
  'deflate-raw': ['DeflateRaw', 'InflateRaw'],
  gzip: ['Gzip', 'Gunzip'],
};

class Pair {
  #pair;

  constructor(pair) {
    this.#pair = pair;
  }

  get readable() { return this.#pair.readable; }
  get writable() { return this.#pair.writable; }
}

/** A stream of what two functions give, but for what is empty. */
function converting(convert, finish) {
  const give = (controller, output) => output.length > 0 && controller.enqueue(output);
  return new TransformStream({ transform: (chunk, controller) => give(controller, convert(chunk)), flush: (controller) => give(controller, finish()) });
}

class TextEncoderStream extends Pair {
  constructor() {
    const encoder = new TextEncoder();
    /** A lead surrogate that ended the last chunk. */
    let held = '';
    super(converting((chunk) => {
      const text = `${held}${chunk}`;
      held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
      return encoder.encode(text.slice(0, text.length - held.length));
    }, () => encoder.encode(held)));
  }

  get encoding() { return 'utf-8'; }
}

class TextDecoderStream extends Pair {
  #decoder;

  constructor(label = 'utf-8', options = undefined) {
    const decoder = new TextDecoder(label, options);
    super(converting((chunk) => decoder.decode(chunk ?? null, { stream: true }), () => decoder.decode()));
    this.#decoder = decoder;
  }

  get encoding() { return this.#decoder.encoding; }
  get fatal() { return this.#decoder.fatal; }
  get ignoreBOM() { return this.#decoder.ignoreBOM; }
}

/** It is a Node stream beneath, because one chunk can decompress to more than may be queued. */
function compressing(format, direction) {
  if (!(format in FORMATS)) throw errors().invalidArgValue('format', format);
  const { readableToWeb, writableToWeb } = require('internal/stream/web');
  const stream = new (require('zlib')[FORMATS[format][direction]])();
  const toTypeError = (error) => (error.name === 'AbortError' ? error : Object.assign(new TypeError(error.message, { cause: error }), { code: error.code }));
  return { readable: readableToWeb(stream, undefined, toTypeError), writable: writableToWeb(stream, toTypeError) };
}

class CompressionStream extends Pair {
  constructor(format) {
    super(compressing(format, 0));
  }
}

class DecompressionStream extends Pair {
  constructor(format) {
    super(compressing(format, 1));
  }
}

module.exports = { CompressionStream, DecompressionStream, TextDecoderStream, TextEncoderStream };
for (const Class of Object.values(module.exports)) defineInterface(Class, ['readable', 'writable']);
