// `TextEncoder` and `TextDecoder`

const buffers = binding('buffer');
const decoders = binding('encoding');
const { kindOf } = binding('types');
const { UTF8 } = require('internal/buffer/encodings');
const { defineInterface, toDictionary } = require('internal/web/idl');

const NOTHING = new Uint8Array(0);

function errors() {
  return require('internal/errors');
}

class TextEncoder {
  get encoding() { return 'utf-8'; }

  encode(input = '') {
    const text = `${input}`;
    const bytes = new Uint8Array(buffers.utf8Length(text));
    buffers.write(bytes, text, UTF8, 0, Infinity);
    return bytes;
  }

  encodeInto(source, destination) {
    if (typeof source !== 'string') throw errors().invalidArgType('src', 'string', source);
    if (kindOf(destination) !== 'TypedArray' || destination[Symbol.toStringTag] !== 'Uint8Array') {
      throw errors().invalidArgType('dest', 'Uint8Array', destination);
    }
    return buffers.encodeInto(source, destination);
  }
}
defineInterface(TextEncoder, ['encoding']);

class TextDecoder {
  #encoding;
  #isFatal;
  #keepsMark;
  #isStreaming = false;

  constructor(label = 'utf-8', options = undefined) {
    const { fatal, ignoreBOM } = toDictionary(options, 'options');
    this.#encoding = decoders.nameOf(`${label}`);
    if (this.#encoding === undefined) {
      throw errors().codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    }
    this.#isFatal = Boolean(fatal);
    this.#keepsMark = Boolean(ignoreBOM);
  }

  get encoding() { return this.#encoding; }
  get fatal() { return this.#isFatal; }
  get ignoreBOM() { return this.#keepsMark; }

  decode(input = NOTHING, options = undefined) {
    if (!ArrayBuffer.isView(input) && !kindOf(input).endsWith('ArrayBuffer')) {
      throw errors().invalidArgType('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);
    }
    const isLast = !toDictionary(options, 'options').stream;
    if (!this.#isStreaming) {
      if (isLast && this.#encoding === 'utf-8' && !this.#isFatal) {
        const text = buffers.decode(input, UTF8, 0, Infinity);
        return text[0] === '\ufeff' && !this.#keepsMark ? text.slice(1) : text;
      }
      decoders.open(this, this.#encoding, this.#isFatal, this.#keepsMark);
    }
    const text = decoders.decode(this, input, isLast);
    this.#isStreaming = !isLast && text !== undefined;
    if (text !== undefined) return text;
    const message = `The encoded data was not valid for encoding ${this.#encoding}`;
    throw errors().codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
  }
}
defineInterface(TextDecoder, ['encoding', 'fatal', 'ignoreBOM']);

module.exports = { TextDecoder, TextEncoder };
