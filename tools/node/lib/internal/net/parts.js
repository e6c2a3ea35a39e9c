// What is to be written, as an array of pairs: a buffer or a string, and its size in bytes.
// Short text goes from its string to the system with no Buffer between.

const { Buffer } = require('buffer');

/** A write that blocks encodes its string again each time that it goes on. */
const LONGEST_STRING = 16 * 1024;

/** Adds a string in any encoding, or a Uint8Array, and gives its size. */
function addPart(parts, data, encoding) {
  if (typeof data === 'string') {
    const isUtf8 = !encoding || encoding === 'utf8' || encoding === 'utf-8';
    if (data.length <= LONGEST_STRING && (isUtf8 || encoding === 'latin1')) {
      const size = isUtf8 ? Buffer.byteLength(data) : data.length;
      parts.push(data, size);
      return size;
    }
    data = Buffer.from(data, encoding);
  }
  parts.push(data, data.length);
  return data.length;
}

function encodingOfPart(data, size) {
  if (typeof data !== 'string') return undefined;
  return data.length === size ? 'latin1' : 'utf8';
}

/** What follows the first `count` bytes, or null if nothing does. */
function restOf(parts, count) {
  let index = 0;
  for (; index < parts.length && count >= parts[index + 1]; index += 2) count -= parts[index + 1];
  if (index === parts.length) return null;
  const [data, size, ...rest] = parts.slice(index);
  const bytes = typeof data === 'string' ? Buffer.from(data, encodingOfPart(data, size)) : data;
  return [bytes.subarray(count), size - count, ...rest];
}

module.exports = { addPart, encodingOfPart, restOf };
