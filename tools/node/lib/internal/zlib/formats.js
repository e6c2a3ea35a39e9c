// For each class of `zlib`: its kinds of flush, and how its options start a codec.

const native = binding('zlib');
const { isAnyArrayBuffer } = require('internal/buffer/class');
const { constants } = require('internal/zlib/constants');
const { validateNumber } = require('internal/validate');

const ZLIB_FLUSHES = { full: constants.Z_FULL_FLUSH, finish: constants.Z_FINISH, greatest: constants.Z_BLOCK };
const BROTLI_FLUSHES = { full: constants.BROTLI_OPERATION_FLUSH, finish: constants.BROTLI_OPERATION_FINISH, greatest: 3 };

function errors() {
  return require('internal/errors');
}

function numberOption(options, key, min, max, fallback) {
  const value = options[key];
  if (value === undefined || Number.isNaN(value)) return fallback;
  validateNumber(value, `options.${key}`);
  if (value >= min && value <= max) return value;
  throw errors().outOfRange(`options.${key}`, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
}

function dictionaryOf({ dictionary }) {
  if (dictionary === undefined || ArrayBuffer.isView(dictionary) || isAnyArrayBuffer(dictionary)) return dictionary;
  throw errors().invalidArgType('options.dictionary', ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], dictionary);
}

/** `wrap` makes the window bits tell the format, as zlib has it. */
function deflater(wrap) {
  function open(owner, options) {
    native.openDeflate(
      owner, wrap(Math.max(numberOption(options, 'windowBits', 8, 15, 15), 9)), dictionaryOf(options),
      numberOption(options, 'level', -1, 9, -1), numberOption(options, 'memLevel', 1, 9, 8), numberOption(options, 'strategy', 0, 4, 0),
    );
  }
  return { open, flushes: ZLIB_FLUSHES };
}

function inflater(wrap, hasMembers) {
  function open(owner, options) {
    native.openInflate(owner, wrap(options.windowBits === 0 ? 15 : numberOption(options, 'windowBits', 8, 15, 15)), dictionaryOf(options));
  }
  return { open, flushes: ZLIB_FLUSHES, isDecoder: true, hasMembers };
}

function openBrotliEncoder(owner, { params }) {
  const values = [];
  for (const [key, value] of Object.entries(params ?? {})) {
    if (!/^[0-5]$/.test(key)) throw errors().codedError(RangeError, 'ERR_BROTLI_INVALID_PARAM', `${key} is not a valid Brotli parameter`);
    if (typeof value !== 'boolean') validateNumber(value, 'options.params[key]');
    values[key] = Number(value);
  }
  native.openBrotliEncoder(owner, ...values);
}

const FORMATS = {
  Deflate: deflater((bits) => bits),
  Inflate: inflater((bits) => bits, false),
  DeflateRaw: deflater((bits) => -bits),
  InflateRaw: inflater((bits) => -bits, false),
  Gzip: deflater((bits) => bits + 16),
  Gunzip: inflater((bits) => bits + 16, true),
  Unzip: inflater((bits) => bits + 32, true),
  BrotliCompress: { open: openBrotliEncoder, flushes: BROTLI_FLUSHES },
  BrotliDecompress: { open: native.openBrotliDecoder, flushes: BROTLI_FLUSHES, isDecoder: true },
};

module.exports = { FORMATS, numberOption };
