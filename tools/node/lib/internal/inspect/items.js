// The entries of an object that are not its properties. Each function takes the printer, the
// object and the level of the entries, and gives their texts.

const { slotsOf } = binding('types');
const { plural, showPrimitive } = require('internal/inspect/primitive');

function limitOf(printer) {
  return Math.max(printer.options.maxArrayLength ?? Infinity, 0);
}

function withRemainder(texts, remaining) {
  if (remaining > 0) texts.push(`... ${plural(remaining, 'more item')}`);
  return texts;
}

function ofArray(printer, array, level) {
  const [texts, limit, { length }] = [[], limitOf(printer), array];
  let index = 0;
  let indexes; // Those after the first hole, last first.
  while (index < length && texts.length < limit) {
    const descriptor = Object.getOwnPropertyDescriptor(array, index);
    if (descriptor !== undefined) {
      texts.push(printer.described(array, descriptor, level, 2));
      index++;
      continue;
    }
    indexes ??= Object.keys(array).filter((key) => `${key >>> 0}` === key && key < length).reverse();
    while (indexes.at(-1) <= index) indexes.pop();
    const next = Number(indexes.at(-1) ?? length);
    texts.push(printer.stylize(`<${plural(next - index, 'empty item')}>`, 'undefined'));
    index = next;
  }
  return withRemainder(texts, length - index);
}

function ofTypedArray(length) {
  return (printer, array) => {
    const count = Math.min(length, limitOf(printer));
    return withRemainder(Array.from({ length: count }, (_, index) => showPrimitive(printer, array[index])), length - count);
  };
}

function ofCollection(kind, size) {
  return (printer, collection, level) => {
    const [texts, limit] = [[], limitOf(printer)];
    for (const [key, value] of (kind === 'Map' ? Map : Set).prototype.entries.call(collection)) {
      if (texts.length >= limit) break;
      const shown = printer.nested(key, level);
      texts.push(kind === 'Map' ? `${shown} => ${printer.nested(value, level)}` : shown);
    }
    return withRemainder(texts, size - texts.length);
  };
}

function ofIterator(printer, iterator, level) {
  const [isPaired, count, ...flat] = slotsOf(iterator, limitOf(printer));
  const texts = [];
  for (let index = 0; index < flat.length; index += 2) {
    texts.push(isPaired ? printer.pair(flat[index], flat[index + 1], level) : printer.nested(flat[index + 1], level));
  }
  return withRemainder(texts, count - texts.length);
}

/** Up to `limit` bytes in hexadecimal. */
function showBytes(bytes, limit) {
  const count = Math.min(bytes.length, limit);
  const digits = Array.from({ length: count }, (_, index) => bytes[index].toString(16).padStart(2, '0')).join(' ');
  return count < bytes.length ? `${digits} ... ${plural(bytes.length - count, 'more byte')}` : digits;
}

function ofArrayBuffer(printer, buffer) {
  if (buffer.detached) return [printer.stylize('(detached)', 'special')];
  return [`${printer.stylize('[Uint8Contents]', 'special')}: <${showBytes(new Uint8Array(buffer), limitOf(printer))}>`];
}

function ofPromise(printer, promise, level) {
  const [isRejected, result] = slotsOf(promise);
  if (isRejected === undefined) return [printer.stylize('<pending>', 'special')];
  const shown = printer.nested(result, level);
  return [isRejected ? `${printer.stylize('<rejected>', 'special')} ${shown}` : shown];
}

function ofWeakCollection(printer) {
  return [printer.stylize('<items unknown>', 'special')];
}

module.exports = { ofArray, ofArrayBuffer, ofCollection, ofIterator, ofPromise, ofTypedArray, ofWeakCollection, showBytes };
