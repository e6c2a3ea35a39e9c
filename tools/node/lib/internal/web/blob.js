// `Blob` and `File`. A blob is a list of byte arrays that never change, so slices and joins share them.

const { Buffer, asBuffer, isAnyArrayBuffer } = require('internal/buffer/class');
const { defineInterface, requireArguments, toDictionary, toUsvString } = require('internal/web/idl');
const { kClone } = require('internal/web/structured_clone');

const STREAM_CHUNK = 64 * 1024;

let isBlob;

function mediaType(type = '') {
  return /^[ -~]*$/.test(type) ? `${type}`.toLowerCase() : '';
}

function relativeIndex(index, size) {
  const whole = Math.round(index) || 0;
  return whole < 0 ? Math.max(size + whole, 0) : Math.min(whole, size);
}

/** A stream of bytes that gives copies of some arrays. */
function streamOf(pieces) {
  const { ReadableStream } = require('internal/web/streams/readable');
  const chunks = pieces.values().flatMap(function* cut(piece) {
    for (let at = 0; at < piece.length; at += STREAM_CHUNK) yield new Uint8Array(piece.subarray(at, at + STREAM_CHUNK));
  });
  return new ReadableStream({
    type: 'bytes',
    pull(controller) {
      const { done, value } = chunks.next();
      if (!done) return void controller.enqueue(value);
      controller.close();
      return void controller.byobRequest?.respond(0);
    },
  });
}

class Blob {
  #pieces;
  #size;
  #type;

  static {
    isBlob = (value) => typeof value === 'object' && value !== null && #pieces in value;
  }

  constructor(parts = [], options = undefined) {
    if (typeof parts !== 'object' || typeof parts?.[Symbol.iterator] !== 'function') {
      throw require('internal/errors').invalidArgType('sources', 'a sequence', parts);
    }
    const { type, endings } = toDictionary(options, 'options');
    this.#type = mediaType(type);
    this.#setPieces([...parts].flatMap((part) => {
      if (isBlob(part)) return part.#pieces;
      if (ArrayBuffer.isView(part)) return new Uint8Array(asBuffer(part));
      if (isAnyArrayBuffer(part)) return new Uint8Array(part).slice();
      return new (require('internal/web/encoding').TextEncoder)().encode(endings === 'native' ? `${part}`.replace(/\r\n?/g, '\n') : `${part}`);
    }));
  }

  #setPieces(pieces) {
    this.#pieces = pieces.filter((piece) => piece.length > 0);
    this.#size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    return this;
  }

  #joined() {
    const bytes = new Uint8Array(this.#size);
    let offset = 0;
    for (const piece of this.#pieces) bytes.set(piece, (offset += piece.length) - piece.length);
    return bytes;
  }

  get size() { return this.#size; }
  get type() { return this.#type; }

  slice(start = 0, end = this.#size, type = '') {
    const [from, to] = [relativeIndex(start, this.#size), relativeIndex(end, this.#size)];
    let next = 0;
    return new Blob([], { type }).#setPieces(this.#pieces.map((piece) => {
      const offset = (next += piece.length) - piece.length;
      return piece.subarray(Math.max(from - offset, 0), Math.max(to - offset, 0));
    }));
  }

  async arrayBuffer() {
    return this.#joined().buffer;
  }

  async bytes() {
    return this.#joined();
  }

  async text() {
    return Buffer.from(this.#joined().buffer).toString().replace(/^\ufeff/, '');
  }

  stream() {
    return streamOf(this.#pieces);
  }

  [kClone]() {
    return this.slice(0, this.#size, this.#type);
  }
}
defineInterface(Blob, ['size', 'type']);

class File extends Blob {
  #name;
  #lastModified;

  constructor(parts, name, options = undefined) {
    requireArguments(arguments.length, 'fileBits', 'fileName');
    super(parts, options);
    this.#name = toUsvString(name);
    this.#lastModified = options?.lastModified === undefined ? Date.now() : +options.lastModified || 0;
  }

  get name() { return this.#name; }
  get lastModified() { return this.#lastModified; }

  [kClone]() {
    return new File([this], this.#name, this);
  }
}
defineInterface(File, ['size', 'type', 'name', 'lastModified']);

module.exports = { Blob, File, isBlob, streamOf };
