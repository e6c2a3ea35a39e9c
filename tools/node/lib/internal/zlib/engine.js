// Drives a codec: bytes in, and chunks of a bounded size out.

const native = binding('zlib');
const { Buffer, MAX_LENGTH } = require('internal/buffer/class');
const { codes, constants } = require('internal/zlib/constants');
const { numberOption } = require('internal/zlib/formats');

const GZIP_FIRST_BYTE = 0x1f;

function withErrno(error) {
  if (error.code in codes) error.errno = codes[error.code];
  return error;
}

class Engine {
  /** The bytes of input that the codec has taken. */
  consumed = 0;
  /** A decoder has met bytes that follow its data, and are no part of it. */
  hasTrailer = false;
  #format;
  #options;
  #chunkSize;
  #hasEnded = false;
  #output = Buffer.alloc(0);
  #filled = 0;

  constructor(format, options) {
    const { finish, greatest } = format.flushes;
    this.#format = format;
    this.#options = options;
    this.#chunkSize = numberOption(options, 'chunkSize', constants.Z_MIN_CHUNK, Infinity, constants.Z_DEFAULT_CHUNK);
    this.usualFlush = numberOption(options, 'flush', 0, greatest, 0);
    this.lastFlush = numberOption(options, 'finishFlush', 0, greatest, finish);
    this.fullFlush = format.flushes.full;
    this.maxOutputLength = numberOption(options, 'maxOutputLength', 1, MAX_LENGTH, MAX_LENGTH);
    format.open(this, options);
  }

  reset() {
    this.close();
    this.#format.open(this, this.#options);
    this.#hasEnded = this.hasTrailer = false;
  }

  setLevel(level) {
    native.setLevel(this, level);
  }

  close() {
    native.close(this);
  }

  #step(input, offset, flush) {
    if (this.#filled === this.#output.length) {
      this.#output = Buffer.alloc(this.#chunkSize);
      this.#filled = 0;
    }
    try {
      return native.step(this, input, offset, this.#output, this.#filled, flush);
    } catch (error) {
      throw withErrno(error);
    }
  }

  /** Yields what each step gives, which may be nothing. */
  *run(input, flush) {
    const { isDecoder, hasMembers, flushes } = this.#format;
    for (let offset = 0, isFull = true; isFull || offset < input.length;) {
      if (this.#hasEnded) {
        if (offset === input.length) return;
        // A gzip file may be several files in a row.
        if (!hasMembers || input[offset] !== GZIP_FIRST_BYTE) return void (this.hasTrailer = Boolean(isDecoder));
        this.reset();
      }
      const progress = this.#step(input, offset, flush);
      offset += progress.read;
      this.consumed += progress.read;
      ({ isFull, hasEnded: this.#hasEnded } = progress);
      yield this.#output.subarray(this.#filled, (this.#filled += progress.written));
    }
    if (isDecoder && !this.#hasEnded && flush === flushes.finish) {
      throw withErrno(Object.assign(new Error('unexpected end of file'), { code: 'Z_BUF_ERROR' }));
    }
  }
}

module.exports = { Engine };
