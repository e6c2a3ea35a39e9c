const { className, kindOf, shareBuffer, slotsOf } = binding('types');
const { domException, requireArguments, toDictionary } = require('internal/web/idl');

/** A method by which a class of the library copies its instances. */
const kClone = Symbol('clone');
const ERRORS = { __proto__: null, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const VIEWS = {
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float16Array, Float32Array,
  Float64Array, BigInt64Array, BigUint64Array,
};

function refusal(message) {
  return domException(message, 'DataCloneError');
}

function uncloneable(value) {
  const isObject = typeof value === 'object';
  return refusal(`${isObject ? `#<${className(value) ?? 'Object'}>` : String(value)} could not be cloned.`);
}

function define(object, key, value, enumerable) {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

function copyBuffer(buffer) {
  if (buffer.detached) throw refusal('An ArrayBuffer is detached and could not be cloned.');
  const copy = new ArrayBuffer(buffer.byteLength, buffer.resizable ? { maxByteLength: buffer.maxByteLength } : undefined);
  new Uint8Array(copy).set(new Uint8Array(buffer));
  return copy;
}

function copyError(error) {
  const isDom = error[Symbol.toStringTag] === 'DOMException';
  const message = Object.getOwnPropertyDescriptor(error, 'message')?.value;
  const copy = isDom ? domException(error.message, error.name) : new (ERRORS[error.name] ?? Error)(message);
  copy.stack = typeof error.stack === 'string' ? error.stack : undefined;
  return copy;
}

const marked = new WeakSet();

function markAsUncloneable(value) {
  if (Object(value) === value) marked.add(value);
}

class Cloner {
  #copies = new Map();

  clone(value) {
    if (typeof value === 'symbol' || marked.has(value)) throw uncloneable(value);
    if (Object(value) !== value) return value;
    let copy = this.#copies.get(value);
    if (copy !== undefined) return copy;
    const kind = kindOf(value);
    const hasOwnWay = kind === 'Object' && typeof value[kClone] === 'function';
    copy = hasOwnWay ? value[kClone]() : this.#begin(value, kind);
    this.#copies.set(value, copy);
    if (!hasOwnWay) this.#fill(copy, value, kind);
    return copy;
  }

  /** A copy that still lacks whatever could lead back to it. */
  #begin(value, kind) {
    switch (kind) {
      case 'Object': return {};
      case 'Array': return new Array(value.length);
      case 'Map': return new Map();
      case 'Set': return new Set();
      case 'Date': return new Date(value);
      case 'RegExp': return new RegExp(value);
      case 'Error': return copyError(value);
      case 'String': case 'Number': case 'Boolean': case 'BigInt': return Object(slotsOf(value)[0]);
      case 'ArrayBuffer': return copyBuffer(value);
      case 'SharedArrayBuffer': return shareBuffer(value);
      case 'DataView': return new DataView(this.clone(value.buffer), value.byteOffset, value.byteLength);
      case 'TypedArray': return new VIEWS[value[Symbol.toStringTag]](this.clone(value.buffer), value.byteOffset, value.length);
      default: throw uncloneable(value);
    }
  }

  #fill(copy, value, kind) {
    if (kind === 'Map') {
      for (const [key, item] of [...Map.prototype.entries.call(value)]) copy.set(this.clone(key), this.clone(item));
    } else if (kind === 'Set') {
      for (const item of [...Set.prototype.values.call(value)]) copy.add(this.clone(item));
    } else if (kind === 'Error') {
      if (Object.hasOwn(value, 'cause')) define(copy, 'cause', this.clone(value.cause), false);
    } else if (kind === 'Object' || kind === 'Array') {
      for (const key of Object.keys(value)) {
        if (!Object.hasOwn(value, key)) continue; // A getter has deleted it.
        if (key in copy) define(copy, key, this.clone(value[key]), true);
        else copy[key] = this.clone(value[key]);
      }
    }
  }
}

function checkTransfers(buffers) {
  for (const buffer of buffers) {
    if (kindOf(buffer) !== 'ArrayBuffer') throw refusal('Found invalid object in transferList.');
    if (buffer.detached) throw refusal('An ArrayBuffer is detached and could not be cloned.');
    if (require('internal/buffer/class').isPool(buffer)) throw refusal('Cannot transfer object of unsupported type.');
  }
  if (new Set(buffers).size < buffers.length) throw refusal('Transfer list contains duplicate ArrayBuffer');
}

function structuredClone(value, options = undefined) {
  requireArguments(arguments.length, 'value');
  const transfers = [...(toDictionary(options, 'options').transfer ?? [])];
  checkTransfers(transfers);
  // Transferred buffers are copied too, because nothing may be detached if the cloning fails.
  const copy = new Cloner().clone(value);
  for (const buffer of transfers) buffer.transfer(0);
  return copy;
}

module.exports = { kClone, markAsUncloneable, structuredClone };
