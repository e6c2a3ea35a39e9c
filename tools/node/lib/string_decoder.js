// Turns chunks of bytes into strings, and keeps back the start of a character that a chunk splits.

const { Buffer, asBuffer } = require('internal/buffer/class');
const { normalizeEncoding } = require('internal/buffer/encodings');
const { validateView } = require('internal/validate');

/** The number of bytes at the end that begin a sequence of UTF-8 and do not complete it. */
function incompleteUtf8(bytes) {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    const byte = bytes[bytes.length - count];
    if (byte >> 6 === 0b10) continue;
    const needed = Math.clz32(~(byte << 24));
    return count < needed && needed <= 4 ? count : 0;
  }
  return 0;
}

function incompleteUtf16(bytes) {
  const odd = bytes.length % 2;
  const endsInLeadSurrogate = (bytes[bytes.length - odd - 1] & 0xfc) === 0xd8;
  return odd + (endsInLeadSurrogate ? 2 : 0);
}

function incompleteLength(bytes, encoding) {
  switch (encoding) {
    case 'utf8': return incompleteUtf8(bytes);
    case 'utf16le': return incompleteUtf16(bytes);
    case 'base64': case 'base64url': return bytes.length % 3;
    default: return 0;
  }
}

const kPending = Symbol('pending');

function StringDecoder(encoding) {
  this.encoding = normalizeEncoding(encoding);
  if (this.encoding === undefined) throw require('internal/errors').unknownEncoding(encoding);
  this[kPending] = null;
}

StringDecoder.prototype.write = function write(chunk) {
  if (typeof chunk === 'string') return chunk;
  validateView(chunk, 'buf');
  const bytes = this[kPending] === null ? asBuffer(chunk) : Buffer.concat([this[kPending], asBuffer(chunk)]);
  const end = bytes.length - incompleteLength(bytes, this.encoding);
  this[kPending] = end === bytes.length ? null : Buffer.from(bytes.subarray(end));
  return bytes.toString(this.encoding, 0, end);
};

StringDecoder.prototype.end = function end(chunk) {
  const text = (chunk === undefined ? '' : this.write(chunk)) + (this[kPending]?.toString(this.encoding) ?? '');
  this[kPending] = null;
  return text;
};

module.exports = { StringDecoder };
